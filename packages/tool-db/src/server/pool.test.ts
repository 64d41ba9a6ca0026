import { expect, onTestFinished, test, vi } from 'vitest';
import { Pool } from './pool.ts';

const connect = async () => ({ alive: true, destroy() {} });
const never = new AbortController().signal;

test('a connection is closed after 30 s without work', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const destroy = vi.fn();
  await new Pool(async () => ({ alive: true, destroy })).use(never, connect);
  vi.advanceTimersByTime(29_999);
  expect(destroy).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(destroy).toHaveBeenCalledOnce();
});
