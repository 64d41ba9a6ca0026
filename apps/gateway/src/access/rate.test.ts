import { expect, it, vi } from 'vitest';
import { RateWindows } from './rate.ts';

const RATE = { calls: 2, seconds: 10 };

it('counts each caller apart, and says when the window ends', () => {
  let now = 0;
  const windows = new RateWindows(undefined, () => now);
  expect([windows.take('a', RATE), windows.take('a', RATE)]).toEqual([0, 0]);
  now = 4000;
  expect([windows.take('a', RATE), windows.take('b', RATE)]).toEqual([6000, 0]);
  now = 10_000;
  expect(windows.take('a', RATE)).toBe(0);
});

it('follows a limit that is raised or shortened', () => {
  const windows = new RateWindows(undefined, () => 0);
  for (let call = 0; call < 9; call++) void windows.take('a', RATE);
  expect(windows.take('a', { calls: 2, seconds: 1 })).toBe(1000);
  expect(windows.take('a', { calls: 3, seconds: 1 })).toBe(0);
});

it('goes on from the shared count during an outage', async () => {
  const shared = vi.fn().mockResolvedValueOnce([4, 3000]).mockResolvedValue(undefined);
  const windows = new RateWindows(shared, () => 0);
  const take = () => windows.take('a', { calls: 5, seconds: 10 });
  expect([await take(), await take(), await take()]).toEqual([0, 0, 3000]);
  expect(shared).toHaveBeenCalledTimes(2);
});
