import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { ToolError } from '@plugdeck/core';
import type { RedisConnection } from './redis.ts';

// A replica that dies holds its lock this long. One that lives keeps extending it.
const LEASE_MS = 10_000;
const WAIT_MS = 45_000;
const RETRY_MS = 25;

/** Runs `work` while no other replica runs any under the same name. It needs Redis to be up. */
export async function exclusively<Value>(
  redis: RedisConnection,
  name: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const holder = randomUUID();
  const lease = (ms: number) => redis.lease(name, holder, ms);
  const until = performance.now() + WAIT_MS;
  for (let held; !(held = await lease(LEASE_MS)); await delay(RETRY_MS)) {
    if (held === undefined) throw new ToolError('Redis cannot be reached. Try again later.');
    if (performance.now() > until) throw new ToolError('Another replica is busy with it.');
  }
  const extending = setInterval(() => void lease(LEASE_MS), LEASE_MS / 4);
  try {
    return await work();
  } finally {
    clearInterval(extending);
    await lease(0);
  }
}
