import type { Limits } from '../kernel/limits.ts';

/** One run of a call's handler. */
interface Run {
  readonly stopped?: Error;
  timeOut(ms: number): void;
}

/** Decides when a call becomes a task, and from then on holds it to `limits.taskSeconds`. */
export class Promotion {
  /** Whether the call has become a task. */
  promoted = false;
  /** What stopped the latest run, if it did not end by itself. */
  stoppedBy?: Error;
  readonly #limits: Limits;
  readonly #accept: (tool: string) => boolean;
  readonly #started = performance.now();
  #current?: { run: Run; tool: string };
  #timer?: NodeJS.Timeout;

  /** `accept` makes the task, or says that there is no room for one. */
  constructor(limits: Limits, accept: (tool: string) => boolean) {
    this.#limits = limits;
    this.#accept = accept;
  }

  /** What is left of a task's time. */
  get remainingMs(): number {
    return Math.max(0, this.#started + this.#limits.taskSeconds * 1000 - performance.now());
  }

  /** A run begins. A task has one more after each round of questions. */
  enter(run: Run, tool: string): void {
    this.#current = { run, tool };
    if (this.promoted) this.#limit(run);
    else this.#timer = setTimeout(() => this.promote(), this.#limits.taskAfterSeconds * 1000);
  }

  /** The run has ended. */
  leave(): void {
    clearTimeout(this.#timer);
    this.stoppedBy = this.#current?.run.stopped;
    this.#current = undefined;
  }

  promote(): void {
    if (this.promoted || !this.#current || !this.#accept(this.#current.tool)) return;
    this.promoted = true;
    this.#limit(this.#current.run);
  }

  #limit(run: Run) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => run.timeOut(this.#limits.taskSeconds * 1000), this.remainingMs);
  }
}
