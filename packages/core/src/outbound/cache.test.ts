import { afterEach, expect, test, vi } from 'vitest';
import { LoadingCache } from './cache.ts';

afterEach(() => void vi.useRealTimers());

test('merges loads, and keeps a value until the wall clock passes its time', async () => {
  vi.setSystemTime(0);
  const cache = new LoadingCache({ max: 2, ttlMs: 1000 });
  const load = vi.fn(async () => Date.now());
  await Promise.all(Array.from({ length: 100 }, () => cache.get('a', load)));
  vi.setSystemTime(999);
  expect(await cache.get('a', load)).toBe(0);
  vi.setSystemTime(1000);
  expect(await cache.get('a', load)).toBe(1000);
  expect(load).toHaveBeenCalledTimes(2);
});

test('keeps no failure, and no more than its bound', async () => {
  const cache = new LoadingCache({ max: 2, ttlMs: 60_000 });
  await expect(cache.get('a', () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  for (const key of 'abc') expect(await cache.get(key, async () => key)).toBe(key);
  expect(['a', 'b', 'c'].map((key) => cache.peek(key))).toEqual([undefined, 'b', 'c']);
});

test('stops a load only when its last caller has left', async () => {
  const cache = new LoadingCache({ max: 2, ttlMs: 60_000 });
  const load = vi.fn((_signal) => new Promise(() => {}));
  const callers = [new AbortController(), new AbortController()];
  const waits = callers.map(({ signal }) => cache.get('a', load, signal).catch((why) => why));
  const [[shared]] = load.mock.calls;
  callers[0].abort('first');
  expect([await waits[0], shared.aborted]).toEqual(['first', false]);
  callers[1].abort('second');
  expect([await waits[1], shared.aborted]).toEqual(['second', true]);
  expect(await cache.get('a', async () => 'fresh')).toBe('fresh');
});
