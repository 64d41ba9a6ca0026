import type { Call } from '../plugin/call.ts';
import type { Answers, Question, Round } from '../plugin/questions.ts';
import { ToolError } from '../plugin/tool-error.ts';
import type { TimedEntry } from '../tasks/promotion.ts';
import { Unanswered, answersTo } from './ask.ts';
import type { RequestContext } from './request-context.ts';

/** The kernel ended a call before its handler did. */
export class Stopped extends ToolError {
  readonly outcome: 'cancelled' | 'timeout';

  constructor(outcome: 'cancelled' | 'timeout', message: string) {
    super(message);
    this.outcome = outcome;
  }
}

// Of progress, and of each log level. A report for each of a million rows would bury the result.
const NOTICES_PER_SECOND = 1000;

/** The `call` that a handler gets. Its everyday methods are bound, so that it can be destructured. */
export class RunningCall implements Call {
  readonly caller: Call['caller'];
  readonly meta: Call['meta'];
  readonly can: Call['can'];
  readonly resumed: Call['resumed'];
  readonly #context: RequestContext;
  #controller?: AbortController;
  #stopped?: Error;
  #reject?: (reason: Error) => void;
  #onStop?: (() => void)[];
  #done = -Infinity;
  #notices?: { until: number; counts: Map<string, number> };

  constructor(context: RequestContext) {
    this.#context = context;
    ({ caller: this.caller, meta: this.meta, can: this.can, resumed: this.resumed } = context);
  }

  // Made on demand: a signal costs as much as the rest of a small call.
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#stopped) this.#controller.abort(this.#stopped);
    return this.#controller.signal;
  }

  readonly progress: Call['progress'] = (done, total, message) => {
    if (!this.#reject || !Number.isFinite(done) || done <= this.#done) return;
    this.#done = done;
    if (!this.#context.progress || this.#count('progress') > NOTICES_PER_SECOND) return;
    this.#context.progress(done, Number.isFinite(total) ? total : undefined, message);
  };

  readonly log: Call['log'] = (level, data, logger) => {
    if (!this.#reject || !this.#context.log) return;
    const over = this.#count(level) - NOTICES_PER_SECOND;
    if (over <= 0) this.#context.log(level, data, logger);
    else if (over === 1) this.#context.log(level, 'More messages are left out for now.', logger);
  };

  readonly ask = async <Questions extends Record<string, Question>>(questions: Questions) => {
    const answers = await answersTo(questions, this.#context);
    if (!(answers instanceof Unanswered)) return answers as Answers<Questions>;
    // Stopped from outside, so that a handler's own `catch` cannot turn the question into a result.
    this.#stop(answers);
    throw answers;
  };

  /** Why the kernel ended this run, if it did. */
  get stopped(): Error | undefined {
    return this.#stopped;
  }

  status(message: string): void {
    this.progress(Math.max(this.#done, 0) + 1, undefined, message);
  }

  becomeTask(): void {
    this.#context.task?.promote();
  }

  hears(kind: 'progress' | 'log' | 'task'): boolean {
    return this.#context[kind] !== undefined;
  }

  onStop(stop: () => void): void {
    if (this.#stopped) stop();
    else (this.#onStop ??= []).push(stop);
  }

  suspend(round: Round): Error {
    for (const request of Object.values(round.requests)) this.#context.checkQuestion?.(request);
    const unanswered = new Unanswered(round.requests, round);
    this.#stop(unanswered);
    return unanswered;
  }

  cancel(message = 'The call was cancelled.'): void {
    this.#stop(new Stopped('cancelled', message));
  }

  timeOut(limitMs: number): void {
    this.#stop(new Stopped('timeout', `Stopped at the time limit of ${limitMs / 1000} s.`));
  }

  /** Settles with `work`, or at once when the call is cancelled, asks or passes its deadline. */
  async run<Value>(
    timeoutMs: number,
    work: () => Value | Promise<Value>,
    entry?: TimedEntry,
  ): Promise<Value> {
    // A call that may become a task has its time kept there, so that it too needs only one timer.
    const task = entry && this.#context.task;
    const timer = task ? undefined : setTimeout(() => this.timeOut(timeoutMs), timeoutMs);
    if (entry) task?.enter(this, entry);
    try {
      return await new Promise<Value>((resolve, reject) => {
        this.#reject = reject;
        this.#context.onCancel(() => this.cancel());
        if (!this.#stopped) Promise.resolve(work()).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      task?.leave();
      this.#reject = undefined;
    }
  }

  /** Counts a notice, and says how many of its kind this second has had. */
  #count(kind: string) {
    const now = performance.now();
    if (!this.#notices || now >= this.#notices.until) {
      this.#notices = { until: now + 1000, counts: new Map() };
    }
    const count = (this.#notices.counts.get(kind) ?? 0) + 1;
    this.#notices.counts.set(kind, count);
    return count;
  }

  #stop(reason: Error) {
    if (this.#stopped || !this.#reject) return;
    this.#stopped = reason;
    this.#reject(reason);
    this.#controller?.abort(reason);
    for (const stop of this.#onStop ?? []) stop();
  }
}
