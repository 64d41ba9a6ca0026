import { type Era, type Send, httpClient, poolTo, stdioClient } from './clients.ts';
import type { Probe } from './measure.ts';
import { type Program, type Server, start, startHttp } from './server.ts';

/** Starts a server, and gives the request to load it with. */
export type Load = () => Promise<{ server: Server; send: Send; probe: Probe; close?(): unknown }>;

const CONCURRENCY = 32;
// BENCH_QUICK=1 shortens every run, to try the benchmark rather than to read it.
const SCALE = process.env.BENCH_QUICK ? 0.25 : 1;
const WARM_UP_MS = 7000 * SCALE;
const TURNS = 12 * SCALE;
const TURN_MS = 250;

/** A program under load over HTTP. */
export const onHttp =
  (program: Program, era: Era, probe: Probe): Load =>
  async () => {
    const server = await startHttp(program);
    const pool = poolTo(server.port);
    return { server, probe, send: await httpClient(pool, era), close: () => pool.destroy() };
  };

/** A program under load over stdio. */
export const onStdio =
  (program: Program, era: Era, probe: Probe): Load =>
  async () => {
    const server = start(program);
    return { server, probe, send: await stdioClient(server, era) };
  };

async function press({ send, probe }: Awaited<ReturnType<Load>>, ms: number) {
  const until = performance.now() + ms;
  let count = 0;
  const loop = async () => {
    for (; performance.now() < until; count++) await probe(send);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, loop));
  return count;
}

/**
 * Each server's CPU time per request, in µs. They are counted in short turns, because a shared
 * machine's speed drifts by more than the differences between them.
 */
export async function cpuPerRequest<Name extends string>(loads: Record<Name, Load>) {
  const all = [];
  try {
    for (const [name, load] of Object.entries<Load>(loads)) {
      all.push({ ...(await load()), name, requests: 0, cpuUs: 0 });
    }
    // Also in turns, so that no server sits idle between its warm-up and the count.
    for (let ms = 0; ms < WARM_UP_MS; ms += TURN_MS) {
      for (const one of all) await press(one, TURN_MS);
    }
    for (const one of all) one.cpuUs -= (await one.server.usage()).cpuUs;
    for (let turn = 0; turn < TURNS; turn++) {
      for (const one of all) one.requests += await press(one, TURN_MS);
    }
    for (const one of all) one.cpuUs += (await one.server.usage()).cpuUs;
  } finally {
    for (const one of all) await Promise.all([one.close?.(), one.server.stop()]);
  }
  const figures = new Map(all.map(({ name, cpuUs, requests }) => [name, cpuUs / requests]));
  return (name: Name) => figures.get(name) ?? NaN;
}
