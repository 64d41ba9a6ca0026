import { Worker } from 'node:worker_threads';

/** What a SQLite process may take in all. */
export const MEMORY_MB = 512;

// Sleeps while the flag is 0, and looks every 20 ms while it is 1.
const WATCH = `
  const { workerData: { busy, megabytes } } = require('node:worker_threads');
  for (;;) {
    Atomics.wait(busy, 0, 0);
    Atomics.wait(busy, 0, 1, 20);
    if (process.memoryUsage.rss() > megabytes * 2 ** 20) process.kill(process.pid, 'SIGKILL');
  }`;

/**
 * Wraps `work` so that the process is killed if it outgrows `megabytes`. A database allocates outside
 * the JavaScript heap and may block this thread, so another thread has to watch.
 */
export function limitMemory<Input, Output>(
  work: (input: Input) => Output | Promise<Output>,
  megabytes = MEMORY_MB,
) {
  const busy = new Int32Array(new SharedArrayBuffer(4));
  new Worker(WATCH, { eval: true, workerData: { busy, megabytes } }).unref();
  return async (input: Input): Promise<Output> => {
    Atomics.store(busy, 0, 1);
    Atomics.notify(busy, 0);
    try {
      return await work(input);
    } finally {
      Atomics.store(busy, 0, 0);
    }
  };
}
