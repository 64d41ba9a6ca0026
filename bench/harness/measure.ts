import { type Era, type Send, stdioClient } from './clients.ts';
import { type Program, type Server, start } from './server.ts';

/** One line of the report. */
export interface Row {
  measure: string;
  unit: string;
  ours: number;
  /** What it is compared with, and the most that `ours` may be as a share of that. */
  peer?: { name: string; value: number; atMost?: number };
  /** A bound on `ours` itself. */
  atMost?: number;
}

/** Sends one request, and throws unless the answer is right. */
export type Probe = (send: Send) => Promise<void>;

/** The value that this share of the samples does not exceed. */
export const percentile = (samples: number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? NaN;

/** The middle sample. */
export const median = (samples: number[]) => percentile(samples, 0.5);

/** How many milliseconds some work takes. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The same work for each server, in turns, so that a busy moment slows all. */
export async function inTurns(runs: number, works: ((run: number) => Promise<unknown>)[]) {
  const samples = works.map((): number[] => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, work] of works.entries()) samples[at]?.push(await timed(() => work(run)));
  }
  return samples.map((times) => median(times.slice(runs / 2)));
}

/** Starts a program over stdio, runs `work` on it, and stops it. */
export async function overStdio<Value>(
  program: Program,
  work: (send: Send, server: Server) => Promise<Value>,
  era?: Era,
): Promise<Value> {
  const server = start(program);
  try {
    return await work(await stdioClient(server, era), server);
  } finally {
    await server.stop();
  }
}

/** From spawn to the answer to `tools/list`, and memory then: medians of 11 runs, taken in turns. */
export async function startUps<Name extends string>(programs: Record<Name, Program>) {
  const samples = new Map<string, { ms: number; mb: number }[]>();
  for (let run = 0; run < 11; run++) {
    for (const [name, program] of Object.entries<Program>(programs)) {
      const started = performance.now();
      const sample = await overStdio(program, async (send, server) => {
        if (!(await send('tools/list')).tools?.length) throw new Error(`${name} lists no tools.`);
        return { ms: performance.now() - started, mb: (await server.usage()).rss / 2 ** 20 };
      });
      samples.set(name, [...(samples.get(name) ?? []), sample]);
    }
  }
  return (name: Name, key: 'ms' | 'mb') => median((samples.get(name) ?? []).map((one) => one[key]));
}

/** Calls an adding tool of bench/peers/tools.js with new numbers each time. */
export const adding =
  (name = 'add_7'): Probe =>
  async (send) => {
    const [a, b] = [Math.floor(Math.random() * 1e6), Math.floor(Math.random() * 1e6)];
    const text = (await send('tools/call', { name, arguments: { a, b } })).content?.[0]?.text;
    if (text !== String(a + b)) throw new Error(`${a} + ${b} gave ${text}.`);
  };

let lastToken = 0;

/** The same requests, each with a progress token, as Claude Code sends them. */
export const withToken =
  (probe: Probe): Probe =>
  (send) =>
    probe((method, params) => send(method, { ...params, _meta: { progressToken: ++lastToken } }));
