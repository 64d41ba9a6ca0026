import type { Limits } from '../kernel/limits.ts';

/** One run of a call's handler. */
interface Run {
  readonly stopped?: Error;
  timeOut(limitMs: number): void;
}

/** A tool, with its own time limit if it has one. */
export interface TimedEntry {
  name: string;
  timeoutMs?: number;
}

/**
 * Keeps the time of a call that may become a task: first until it does, then until its deadline.
 * A tool's own time limit always holds, and a task has `taskSeconds` in place of `callSeconds`.
 */
export class Promotion {
  /** Whether the call has become a task. */
  promoted = false;
  /** What stopped the latest run, if it did not end by itself. */
  stoppedBy?: Error;
  readonly #limits: Limits;
  readonly #accept: (tool: string) => boolean;
  #began?: number;
  #current?: { run: Run; entry: TimedEntry; began: number };
  #timer?: NodeJS.Timeout;

  /** `accept` makes the task, or says that there is no room for one. */
  constructor(limits: Limits, accept: (tool: string) => boolean) {
    this.#limits = limits;
    this.#accept = accept;
  }

  /** What is left of a task's time. */
  get remainingMs(): number {
    return left(this.#began ?? performance.now(), this.#limits.taskSeconds * 1000);
  }

  /** A run begins. A task has one more after each round of questions. */
  enter(run: Run, entry: TimedEntry): void {
    const began = performance.now();
    this.#began ??= began;
    this.#current = { run, entry, began };
    const afterMs = this.#limits.taskAfterSeconds * 1000;
    if (this.promoted || this.#runMs(entry) <= afterMs) this.#setDeadline();
    else this.#timer = setTimeout(() => this.promote(), afterMs);
  }

  /** The run has ended. */
  leave(): void {
    clearTimeout(this.#timer);
    this.stoppedBy = this.#current?.run.stopped;
    this.#current = undefined;
  }

  promote(): void {
    if (this.promoted || !this.#current) return;
    this.promoted = this.#accept(this.#current.entry.name);
    this.#setDeadline();
  }

  #runMs({ timeoutMs }: TimedEntry) {
    return timeoutMs ?? (this.promoted ? Infinity : this.#limits.callSeconds * 1000);
  }

  #setDeadline() {
    if (!this.#current) return;
    const { run, entry, began } = this.#current;
    const runMs = this.#runMs(entry);
    const [limitMs, ms] =
      this.promoted && this.remainingMs < left(began, runMs)
        ? [this.#limits.taskSeconds * 1000, this.remainingMs]
        : [runMs, left(began, runMs)];
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => run.timeOut(limitMs), ms);
  }
}

const left = (began: number, ms: number) => Math.max(0, began + ms - performance.now());
