// `npm run soak` runs this for ten minutes; among the slow tests it runs for 40 seconds.
import { readFileSync, readdirSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { anyOf, openClient } from '../soak/client.ts';
import { faultsIn, misbehaviourAt, requestsTo } from '../soak/work.ts';
import { CALLERS, startWorld } from '../soak/world.ts';
import { postgresProgram } from '../support/postgres.ts';
import { redisServer } from '../support/redis.ts';

const SECONDS = import.meta.env.MODE === 'soak' ? 600 : 40;
const CLIENTS = 8;
// Only these depend on something that the soak breaks.
const MAY_FAIL = /postgres|paging|upstream/;
// What the gateway says when it does not know the cause.
const UNEXPLAINED = /failed unexpectedly|Internal (?:server )?error/;
// Compiled code and bounded caches go on filling after the warm-up.
const HEAP_ALLOWANCE_MB = 12;

/** A process's heap after collection, its open files and sockets, and its children. */
async function footprint(server) {
  const { pid } = server.child;
  return {
    heapMb: Math.round((await server.usage(true)).heap / 2 ** 20),
    handles: readdirSync(`/proc/${pid}/fd`).length,
    children: readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean)
      .length,
  };
}

it.runIf(postgresProgram && redisServer && process.platform === 'linux')(
  'answers every request once, to its own caller, and returns to its baseline',
  { timeout: (SECONDS + 300) * 1000 },
  async () => {
    const world = await startWorld();
    const requests = Object.entries(requestsTo(world));
    const tally = {};
    const count = (what) => (tally[what] = (tally[what] ?? 0) + 1);
    const anyClient = () => openClient(world.urls, anyOf(CALLERS), anyOf(['modern', 'legacy']));

    async function ask(client, [name, send], faulty) {
      const [{ failed, text }, right] = await send(client);
      count(failed ? `${name}: error` : name);
      expect(text.match(/mark[\da-f]{32}/g)?.filter((mark) => mark !== right) ?? []).toEqual([]);
      const clearError = faulty && MAY_FAIL.test(name) && !UNEXPLAINED.test(text);
      expect({ name, text, acceptable: failed ? clearError : text.includes(right) }).toEqual({
        name,
        text,
        acceptable: true,
      });
    }

    /** Every kind of request works on every replica. */
    async function healthy() {
      for (const url of world.urls) {
        const client = await openClient([url], CALLERS[0], 'modern');
        for (const one of requests) await ask(client, one, false);
        await client.call('work', {});
      }
      return true;
    }

    await expect.poll(healthy, { timeout: 90_000 }).toBe(true);
    const before = await Promise.all(world.replicas.map(footprint));

    const over = new AbortController();
    setTimeout(() => over.abort(), SECONDS * 1000);
    const repeat = async (step) => {
      try {
        for (let turn = 0; !over.signal.aborted; turn++) await step(turn);
      } finally {
        over.abort();
      }
    };
    const inTurn = (actions, pauseMs) =>
      repeat(async (turn) => {
        await delay(pauseMs);
        const [name, act] = Object.entries(actions)[turn % Object.keys(actions).length];
        await act(await anyClient());
        count(name);
      });
    const work = async () => {
      const client = await anyClient();
      for (let left = 20; left > 0; left--) await ask(client, anyOf(requests), true);
    };
    await Promise.all([
      ...Array.from({ length: CLIENTS }, () => repeat(work)),
      ...[1, 2, 3].map(() => inTurn(misbehaviourAt(world), 50)),
      inTurn(faultsIn(world), 6000),
    ]);
    const during = await Promise.all(world.replicas.map(footprint));

    await expect.poll(healthy, { timeout: 60_000 }).toBe(true);
    let after;
    const excess = async () => {
      after = await Promise.all(world.replicas.map(footprint));
      return after.flatMap((now, index) =>
        Object.entries({ heapMb: HEAP_ALLOWANCE_MB, handles: 0, children: 0 })
          .filter(([key, allowance]) => now[key] > before[index][key] + allowance)
          .map(
            ([key]) => `replica ${index}: ${key} went from ${before[index][key]} to ${now[key]}`,
          ),
      );
    };
    await expect.poll(excess, { timeout: 100_000, interval: 2000 }).toEqual([]);
    console.log({ tally, before, during, after });
  },
);
