import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { DATA_HOME } from './data-home.ts';

/** A path in the repository. */
export const inRepository = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The built gateway. */
export const CLI = inRepository('apps/gateway/dist/cli.js');

/** An environment without the developer's own config, state, keys or proxy. */
export function cleanEnv(more: Record<string, string> = {}): Record<string, string> {
  const { PATH = '', SystemRoot = '' } = process.env;
  const PLUGDECK_CONFIG = inRepository('tests/fixtures/empty.json');
  return { PATH, SystemRoot, PLUGDECK_CONFIG, XDG_DATA_HOME: DATA_HOME, ...more };
}

/** A server in a child process. */
export interface Launched {
  url: string;
  child: ChildProcess;
  /** What it has written to stderr. */
  log(): string;
  /** Sends SIGTERM, and waits for its exit status. */
  stop(): Promise<number | null>;
}

/** Starts the built gateway, or another bin, on a free port. */
export function launchHttp(
  args: string[],
  { env, bin = CLI, port = 0 }: { env?: Record<string, string>; bin?: string; port?: number } = {},
): Promise<Launched> {
  const child = spawn(process.execPath, [bin, '--http', '--port', String(port), ...args], {
    env: cleanEnv(env),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'close').then(() => child.exitCode);
  const stop = () => (child.kill('SIGTERM'), exited);
  let log = '';
  let url: string | undefined;
  return new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      if (log.length < 16_000_000) log += text;
      url ??= /[Ss]erving.*?(http:\/\/[\w.:[\]]+\/mcp)/.exec(log)?.[1];
      if (url) resolve({ url, child, log: () => log, stop });
    });
    void exited.then(() => reject(new Error(`The server did not start:\n${log}`)));
  });
}
