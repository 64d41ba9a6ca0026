import PQueue from 'p-queue';
import type { Caller } from '../plugin/call.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { nextToEvict } from './eviction.ts';

/** The bounds of a `FairQueue`. */
export interface QueueOptions {
  /** Jobs that run at once. */
  concurrency: number;
  /**
   * Extra slots. One opens for each job that has run for a quarter of a second, so that quick jobs
   * pass slow ones, and no caller can take the last. Default 0.
   */
  spare?: number;
  /** Jobs that may wait. Beyond that, the caller with the most loses its newest. Default 256. */
  waiting?: number;
  /** Makes the error for a job that finds no room. */
  busy?: () => Error;
}

/** Whose job it is, and what cancels it. A handler's `call` will do. */
export interface JobOwner {
  /** Jobs without one count as one caller's. */
  caller?: Pick<Caller, 'id'>;
  signal?: AbortSignal;
}

/** One caller's unfinished jobs. */
interface Lane {
  queue: PQueue;
  jobs: number;
  /** The round in which its next job is due. Each caller has one job in a round. */
  nextRound: number;
}

const SLOW_MS = 250;

const tooBusy = () => new ToolError('Too much work is waiting. Try again in a few seconds.');

/** Limits how many jobs run at once. Callers take turns, however many jobs each has waiting. */
export class FairQueue {
  readonly #options: Required<QueueOptions>;
  readonly #shared: PQueue;
  readonly #lanes = new Map<string, Lane>();
  readonly #waiting = new Set<{ id: string; controller: AbortController }>();
  #round = 0;
  #slowJobs = 0;

  constructor({ concurrency, spare = 0, waiting = 256, busy = tooBusy }: QueueOptions) {
    this.#options = { concurrency, spare, waiting, busy };
    this.#shared = new PQueue({ concurrency });
  }

  /** Runs `job` in its turn. An abort rejects it while it waits; after that, `job` must see to it. */
  async run<Value>(job: () => Promise<Value>, { caller, signal }: JobOwner = {}): Promise<Value> {
    signal?.throwIfAborted();
    const id = caller?.id ?? '';
    const lane = this.#lanes.getOrInsertComputed(id, () => this.#newLane());
    // p-queue frees a running job's slot when its signal aborts, so it gets one that then cannot.
    const controller = new AbortController();
    const waiter = { id, controller };
    const cancel = () => this.#waiting.delete(waiter) && controller.abort(signal?.reason);
    const takeTurn = () => {
      const round = Math.max(this.#round, lane.nextRound);
      lane.nextRound = round + 1;
      const start = () => {
        this.#waiting.delete(waiter);
        this.#round = round;
        return this.#options.spare > 0 ? this.#timed(job) : job();
      };
      return this.#shared.add(start, { priority: -round, signal: controller.signal });
    };

    lane.jobs++;
    this.#waiting.add(waiter);
    signal?.addEventListener('abort', cancel);
    try {
      const result = lane.queue.add(takeTurn, { signal: controller.signal });
      if (this.#waiting.size > this.#options.waiting) this.#refuseOne();
      return await result;
    } finally {
      signal?.removeEventListener('abort', cancel);
      if (--lane.jobs === 0) this.#lanes.delete(id);
    }
  }

  /** Rejects every job that has not started. */
  clear(error: Error): void {
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    for (const { controller } of waiting) controller.abort(error);
  }

  #newLane(): Lane {
    const { concurrency, spare } = this.#options;
    const queue = new PQueue({ concurrency: concurrency + Math.max(0, spare - 1) });
    return { queue, jobs: 0, nextRound: 0 };
  }

  #refuseOne() {
    const refused = nextToEvict([...this.#waiting].toReversed(), { callerOf: ({ id }) => id });
    if (refused && this.#waiting.delete(refused)) refused.controller.abort(this.#options.busy());
  }

  async #timed<Value>(job: () => Promise<Value>) {
    let slow = false;
    const timer = setTimeout(() => {
      slow = true;
      this.#countSlow(1);
    }, SLOW_MS);
    try {
      return await job();
    } finally {
      clearTimeout(timer);
      if (slow) this.#countSlow(-1);
    }
  }

  #countSlow(change: number) {
    const { concurrency, spare } = this.#options;
    this.#slowJobs += change;
    this.#shared.concurrency = concurrency + Math.min(this.#slowJobs, spare);
  }
}
