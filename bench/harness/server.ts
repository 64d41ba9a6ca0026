import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { CLI, cleanEnv, inRepository } from '../../scripts/launch.ts';

/** A Node program to measure. `{port}` in an argument, and `PORT`, get its port. */
export interface Program {
  args: string[];
  env?: Record<string, string>;
}

/** What a program has used. Memory is in bytes. */
export interface Usage {
  cpuUs: number;
  rss: number;
  heap: number;
  peakRss: number;
  /** With `WATCH_STALLS` set: the longest turn of its event loop since it was last asked. */
  stallMs: number;
}

/** A running program. */
export interface Server {
  child: ChildProcessWithoutNullStreams;
  /** Its own CPU time and memory, without its children's. `collect` runs the garbage collector first. */
  usage(collect?: boolean): Promise<Usage>;
  /** Sends SIGTERM, and SIGKILL after `graceMs`. */
  stop(graceMs?: number): Promise<void>;
}

/** A path under bench/peers. */
export const inPeers = (path: string) => inRepository(`bench/peers/${path}`);

/** The built gateway, with these arguments. */
export const gateway = (args: string[] = [], env?: Program['env']): Program => ({
  args: [CLI, ...args],
  env,
});

/** The flags that put the gateway on the harness's port. */
export const HTTP = ['--http', '--port', '{port}'];

/** Starts a program that speaks stdio. */
export function start({ args, env }: Program): Server {
  const probe = ['--expose-gc', '--require', inRepository('bench/harness/probe.cjs')];
  const child = spawn(process.execPath, [...probe, ...args], {
    env: cleanEnv(env),
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
  }) as ChildProcessWithoutNullStreams;
  let lastWords = '';
  let stopping = false;
  child.stderr.on('data', (chunk: Buffer) => (lastWords = chunk.toString().slice(-2000)));
  const exited = once(child, 'exit').then(() => {
    if (!stopping) throw new Error(`${args.join(' ')} ended early:\n${lastWords}`);
  });
  return {
    child,
    async usage(collect = false) {
      child.send(collect);
      const [report] = await once(child, 'message');
      return report;
    },
    async stop(graceMs = 3000) {
      stopping = true;
      child.kill('SIGTERM');
      const force = setTimeout(() => child.kill('SIGKILL'), graceMs);
      await exited;
      clearTimeout(force);
    },
  };
}

/** Starts a program that speaks HTTP, and waits until it listens. */
export async function startHttp({ args, env }: Program): Promise<Server & { port: number }> {
  const placeholder = createServer().listen(0, '127.0.0.1');
  await once(placeholder, 'listening');
  const { port } = placeholder.address() as AddressInfo;
  await once(placeholder.close(), 'close');
  const server = start({
    args: args.map((arg) => arg.replace('{port}', String(port))),
    env: { ...env, PORT: String(port) },
  });
  server.child.stdout.resume();
  for (let tries = 0; tries < 600; tries++) {
    const socket = connect(port, '127.0.0.1');
    const listening = await once(socket, 'connect').then(
      () => true,
      () => false,
    );
    socket.destroy();
    if (listening) return { ...server, port };
    await delay(50);
  }
  await server.stop();
  throw new Error(`${args.join(' ')} did not listen.`);
}
