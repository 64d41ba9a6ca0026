import { expect, it, onTestFinished } from 'vitest';
import { WorkerPool } from './pool.js';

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
