import { WorkerPool } from '@plugdeck/core/process';
import type { Plot } from './drawing/plot.ts';

const WORKER = new URL('../dist/workers/chart.js', import.meta.url);

/** Turns plots into PNGs. That takes tens of milliseconds, so it happens in a child process. */
export class Painter {
  readonly #pool: WorkerPool<Plot, Uint8Array>;

  constructor(file = WORKER) {
    this.#pool = new WorkerPool({ file, size: 1, queue: 128 });
  }

  paint(plot: Plot, signal?: AbortSignal) {
    return this.#pool.run(plot, { signal, timeoutMs: 20_000 });
  }

  close() {
    this.#pool.close();
  }
}
