import { expect, it, onTestFinished, vi } from 'vitest';
import { FairQueue } from './fair-queue.ts';

/** Jobs are named for their caller and their number, as `a1`. Each runs until it is finished. */
function queueOf(options) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queue = new FairQueue(options);
  const [started, refused, running] = [[], [], new Map()];
  const start = (name) =>
    new Promise((resolve) => running.set(name, resolve) && started.push(name));
  return {
    started,
    refused,
    add: (names, signal?) => {
      for (const name of names.split(' '))
        queue
          .run(() => start(name), { caller: { id: name[0] }, signal })
          .catch(() => refused.push(name));
      return vi.advanceTimersByTimeAsync(0);
    },
    finish: (name = started.at(-1)) => {
      running.get(name)();
      return vi.advanceTimersByTimeAsync(0);
    },
  };
}

it('lets callers take turns', async () => {
  const { add, finish, started } = queueOf({ concurrency: 1 });
  await add('a1 a2 a3 a4 b1 b2 c1');
  for (let job = 0; job < 6; job++) await finish();
  expect(started.join(' ')).toBe('a1 b1 c1 a2 b2 a3 a4');
});

it('opens spare slots behind slow jobs, and keeps the last for another caller', async () => {
  const { add, started } = queueOf({ concurrency: 2, spare: 2 });
  await add('a1 a2 a3 a4 a5');
  expect(started).toEqual(['a1', 'a2']);
  await vi.advanceTimersByTimeAsync(5000);
  await add('b1 c1');
  await vi.advanceTimersByTimeAsync(5000);
  expect(started).toEqual(['a1', 'a2', 'a3', 'b1']);
});

it('refuses the newest job of the caller with the most waiting', async () => {
  const { add, refused } = queueOf({ concurrency: 1, waiting: 3 });
  await add('a1 a2 a3 a4 a5');
  await add('b1');
  expect(refused).toEqual(['a5', 'a4']);
});

it('drops a cancelled job that waits, and holds the slot of one that runs', async () => {
  const { add, finish, started, refused } = queueOf({ concurrency: 1 });
  const controller = new AbortController();
  await add('a1 a2 b1', controller.signal);
  controller.abort();
  await add('c1');
  expect([started, refused.toSorted((a, b) => a.localeCompare(b))]).toEqual([['a1'], ['a2', 'b1']]);
  await finish();
  expect(started).toEqual(['a1', 'c1']);
});
