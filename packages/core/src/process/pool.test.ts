import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WorkerPool } from './pool.ts';

const file = new URL('../../../../tests/fixtures/worker.js', import.meta.url);

it('fails only the job whose input cannot be sent, to a new worker or a running one', async () => {
  const pool = new WorkerPool({ file, size: 1 });
  onTestFinished(() => pool.close());
  for (let round = 0; round < 2; round++) {
    await expect(pool.run({ job() {} })).rejects.toThrow('could not be cloned');
    expect(await pool.run({})).toHaveProperty('pid');
  }
});

it('keeps the default for a bound given as undefined', async () => {
  const pool = new WorkerPool({ file, size: undefined });
  onTestFinished(() => pool.close());
  const answers = await Promise.all([{}, {}, {}].map((job) => pool.run(job)));
  expect(new Set(answers.map((answer) => Object(answer).pid)).size).toBeLessThanOrEqual(2);
});

it('starts no process for each job that is cancelled before it runs', async () => {
  const pool = new WorkerPool({ file, size: 1 });
  const spawned = vi.fn();
  subscribe('child_process', spawned);
  onTestFinished(() => {
    unsubscribe('child_process', spawned);
    pool.close();
  });
  const controllers = Array.from({ length: 10 }, () => new AbortController());
  const jobs = Promise.allSettled(controllers.map(({ signal }) => pool.run({}, { signal })));
  for (const controller of controllers) controller.abort();
  expect(await jobs).toMatchObject(controllers.map(() => ({ status: 'rejected' })));
  expect(await pool.run({})).toHaveProperty('pid');
  // The worker, and perhaps the watchdog.
  expect([1, 2]).toContain(spawned.mock.calls.length);
});

it('says why a worker did not start', async () => {
  const pool = new WorkerPool({ file: new URL('absent.js', file) });
  await expect(pool.run({})).rejects.toThrow(/did not start[^]*Cannot find module/);
});
