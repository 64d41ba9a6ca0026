import { execFile } from 'node:child_process';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { serverFolder, supervise } from './database-server.ts';
import { findProgram, freePort } from './environment.ts';

/** Where Redis is installed, if it is. */
export const redisServer = findProgram('redis-server');

/** A throwaway Redis with `halt`, `resume`, `restart` and `stop`. Each start finds it empty. */
export async function startRedis() {
  const port = String(await freePort());
  const cli = join(dirname(redisServer), 'redis-cli');
  /** Runs one command, and gives its answer as text. */
  const command = async (...words) =>
    (await promisify(execFile)(cli, ['-h', '127.0.0.1', '-p', port, ...words])).stdout.trim();
  const server = await supervise({
    folder: await serverFolder(),
    program: redisServer,
    args: ['--bind', '127.0.0.1', '--port', port, '--save', ''],
    signal: 'SIGKILL',
    probe: async () => (await command('ping')) === 'PONG',
  });
  return { ...server, url: `redis://127.0.0.1:${port}`, command };
}
