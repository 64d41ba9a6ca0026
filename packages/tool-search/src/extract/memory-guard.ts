import { Worker } from 'node:worker_threads';

// Streams inflate outside the heap and its limit, while the main thread is too busy to notice.
const GUARD = `setInterval(() => {
  if (process.memoryUsage.rss() > 1e9) process.kill(process.pid, 'SIGKILL');
}, 100)`;

let guard: Worker | undefined;

/** From now on, ends this process if it takes over 1 GB. */
export function guardMemory() {
  guard ??= new Worker(GUARD, { eval: true });
  guard.unref();
}
