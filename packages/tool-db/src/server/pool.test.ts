import { expect, onTestFinished, test, vi } from 'vitest';
import { Pool } from './pool.ts';

const connect = async () => ({ alive: true, destroy() {} });
const never = new AbortController().signal;

test('callers wait in order, a cancelled one leaves the queue, and the queue has an end', async () => {
  const pool = new Pool(1, connect);
  const order = [];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const first = pool.use(never, () => held);
  const cancel = new AbortController();
  const cancelled = pool.use(cancel.signal, async () => order.push('cancelled'));
  const waiting = Array.from({ length: 255 }, (_, at) =>
    pool.use(new AbortController().signal, async () => order.push(at)),
  );
  await expect(pool.use(never, connect)).rejects.toThrow('Too many queries');
  cancel.abort(new Error('gave up'));
  await expect(cancelled).rejects.toThrow('gave up');
  release();
  await Promise.all([first, ...waiting]);
  expect(order).toEqual(waiting.map((_, at) => at));
});

test('a connection is closed after 30 s without work', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const destroy = vi.fn();
  await new Pool(1, async () => ({ alive: true, destroy })).use(never, connect);
  vi.advanceTimersByTime(29_999);
  expect(destroy).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(destroy).toHaveBeenCalledOnce();
});

test('a failure to connect frees its place', async () => {
  let attempts = 0;
  const pool = new Pool(1, () =>
    attempts++ === 0 ? Promise.reject(new Error('down')) : connect(),
  );
  await expect(pool.use(never, connect)).rejects.toThrow('down');
  expect(await pool.use(never, async () => 'up')).toBe('up');
});
