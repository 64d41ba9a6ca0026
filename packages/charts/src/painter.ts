import type { Call } from '@plugdeck/core';
import { WorkerPool } from '@plugdeck/core/process';
import type { Chart } from './chart.ts';

const WORKER = new URL('../dist/workers/chart.js', import.meta.url);

/** A chart as an image. */
export interface Picture {
  png: Uint8Array;
  /** Whether some characters are drawn as boxes, because no font has them. */
  lacksGlyphs: boolean;
}

/** Turns charts into PNGs. That takes tens of milliseconds, so it happens in a child process. */
export class Painter {
  readonly #pool: WorkerPool<Chart, Picture>;

  constructor(file = WORKER) {
    this.#pool = new WorkerPool({ file, size: 1, spare: 1, queue: 128 });
  }

  paint(chart: Chart, call?: Pick<Call, 'caller' | 'signal'>): Promise<Picture> {
    return this.#pool.run(chart, { caller: call?.caller, signal: call?.signal, timeoutMs: 20_000 });
  }

  close(): void {
    this.#pool.close();
  }
}
