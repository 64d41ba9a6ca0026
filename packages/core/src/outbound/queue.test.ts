import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { HostQueue } from './queue.ts';

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const { signal } = new AbortController();
const takes = (ms) => async () => {
  const started = Date.now();
  await new Promise((resolve) => setTimeout(resolve, ms));
  return started;
};

test.each([
  [2, 0, [0, 0, 100, 0]],
  [1, 1000, [0, 1100, 2200, 0]],
])('%i at once, %i ms apart, each host by itself', async (concurrency, intervalMs, starts) => {
  const queue = new HostQueue(concurrency, intervalMs);
  const runs = ['a', 'a', 'a', 'b'].map((host) => queue.run(host, { signal }, takes(100)));
  await vi.runAllTimersAsync();
  expect(await Promise.all(runs)).toEqual(starts);
});

test('is bounded, and a cancelled request gives up its place unsent', async () => {
  const queue = new HostQueue(1, 0);
  const send = vi.fn();
  void queue.run('a', { signal }, takes(100));
  const controllers = Array.from({ length: 256 }, () => new AbortController());
  const waiting = controllers.map((controller) => queue.run('a', controller, send));
  await expect(queue.run('a', { signal }, send)).rejects.toMatchObject({ reason: 'busy' });
  for (const controller of controllers) controller.abort();
  await Promise.allSettled(waiting);
  const next = queue.run('a', { signal }, takes(1));
  await vi.runAllTimersAsync();
  expect(await next).toBe(100);
  expect(send).not.toHaveBeenCalled();
});
