import { spawn } from 'node:child_process';
import { didYouMean, messageOf } from '@plugdeck/core';
import { type Secrets, StartupError } from '@plugdeck/core/host';
import { loadConfig } from '../config.ts';
import { describeFailure, loginPath, signIn } from '@plugdeck/upstream/sign-in';
import { urlOf } from '@plugdeck/upstream';
import { print, tell } from './terminal.ts';

// None of these is a shell, so the address stays one argument.
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function visit({ href, protocol }: URL) {
  // The server chose this address, and an opener would also run a file or another program's link.
  if (!/^https?:$/.test(protocol)) throw new StartupError('Its sign-in page is not a web address.');
  tell(`Sign in at this address, in a browser on this computer:\n\n${href}\n`);
  if (!process.stderr.isTTY) return;
  const [program = '', ...args] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(program, [...args, href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Signs in to an upstream that needs OAuth. */
export async function loginCommand(
  name: string,
  flags: { config?: string },
  secrets: Secrets,
): Promise<void> {
  const { file, config } = await loadConfig(flags.config, secrets, [name]);
  const servers = new Map(Object.entries(config.mcpServers));
  const server = servers.get(name);
  if (!server) {
    throw new StartupError(
      `${file.path} has no "${name}" under "mcpServers".${didYouMean(name, servers.keys())}`,
    );
  }
  const url = urlOf(server);
  if (!url) throw new StartupError(`"${name}" is a local program. Give it its key in "env".`);
  if (Object.keys(server.headers ?? {}).some((header) => /^authorization$/i.test(header))) {
    throw new StartupError(
      `"${name}" has an Authorization header, which beats a sign-in. Remove it first.`,
    );
  }
  await signIn(server, visit).catch((error: unknown) => {
    const hint = /regist/i.test(messageOf(error))
      ? ' If it takes OAuth at all, set its "oauth.clientId".'
      : '';
    throw new StartupError(`Signing in to "${name}" failed: ${describeFailure(error)}.${hint}`);
  });
  print(`Signed in to "${name}". To sign out, delete ${loginPath(url)}`);
}
