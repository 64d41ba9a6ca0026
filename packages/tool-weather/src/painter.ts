import { WorkerPool } from '@plugdeck/core/process';
import type { Plot } from './drawing/plot.js';

/** Turns plots into PNGs. */
export type Painter = WorkerPool<Plot, Uint8Array>;

/** Drawing takes tens of milliseconds, so it happens in a child process, started on first use. */
export const createPainter = (): Painter =>
  new WorkerPool({
    file: new URL('../dist/workers/chart.js', import.meta.url),
    size: 1,
    queue: 128,
  });
