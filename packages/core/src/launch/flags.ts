import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Kernel } from '../kernel/kernel.ts';
import { StartupError } from '../kernel/startup-error.ts';
import type { HttpOptions } from '../transport/http/settings.ts';

/** The flags that every bin serves by. */
export interface ServingFlags {
  http?: boolean;
  sse?: boolean;
  port?: number;
  host?: string;
  /** False after `--no-auth`. */
  auth: boolean;
  config?: string;
}

function parsePort(text: string) {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

/** The `--config` flag. */
export const configFlag = () =>
  new Option('--config <file>', 'the config file (or PLUGDECK_CONFIG)');

/** Adds the serving flags to a command. */
export function addServingFlags(command: Command): Command {
  return command
    .option('--http', 'serve Streamable HTTP instead of stdio')
    .addOption(
      new Option('--port <number>', 'default 3001').env('PLUGDECK_PORT').argParser(parsePort),
    )
    .addOption(new Option('--host <address>', 'default 127.0.0.1').env('PLUGDECK_HOST'))
    .option('--sse', 'serve HTTP with the older HTTP+SSE transport too')
    .option('--no-auth', 'serve other machines and proxies without PLUGDECK_TOKEN')
    .hook('preAction', (self) => {
      const { http, sse } = self.opts<ServingFlags>();
      const stray = ['port', 'host'].find((name) => self.getOptionValueSource(name) === 'cli');
      if (stray && !http && !sse) throw new StartupError(`--${stray} needs --http.`);
    });
}

/** How to serve HTTP, or `undefined` for stdio. Flags beat variables, which beat the file. */
export function httpOptions(flags: ServingFlags, file: HttpOptions): HttpOptions | undefined {
  if (!flags.http && !flags.sse) return undefined;
  const { port = file.port, host, sse, auth } = flags;
  return { ...file, port, host: host || file.host, sse, noAuth: !auth };
}

/** The bearer token that `PLUGDECK_TOKEN` sets. */
export function tokenOf({ env, secrets }: Kernel): string | undefined {
  const token = env.PLUGDECK_TOKEN?.trim();
  if (!token) return undefined;
  if (/\s|^\$\{.*\}$/.test(token)) {
    throw new StartupError(
      'PLUGDECK_TOKEN holds a space or an unexpanded ${…}. Set it to a random word.',
    );
  }
  secrets.add(token);
  return token;
}
