import { ProtocolError } from '@modelcontextprotocol/server';
import type { Task, TaskHandle } from '@modelcontextprotocol/server/ext/tasks';
import { Unanswered, afterRound, requireCapability } from '../call/ask.ts';
import { type Request, invoke } from '../call/pipeline.ts';
import type { RequestContext } from '../call/request-context.ts';
import { type Kernel, SHUT_DOWN } from '../kernel/kernel.ts';
import type { Result } from '../plugin/deck.ts';
import { messageOf } from '../plugin/tool-error.ts';
import { Promotion } from './promotion.ts';
import { CUT_OFF, type Ending, MAY_BE_DONE, failure } from './record.ts';
import type { Tasks } from './tasks.ts';

/** What the protocol layer does for a call that may become a task. */
export interface TaskProtocol<Created extends Task> {
  /** Makes the task, and gives the answer that tells the client of it. */
  create(tool: string): Promise<Created>;
  /** A tool's result as a plain call would send it. */
  project(result: Result): Record<string, unknown>;
}

const ROUNDS = 100;
const STATUS_LENGTH = 1000;

function statusOf(done: number, total?: number, message?: string) {
  const measure = total === undefined ? undefined : `${done}/${total}`;
  if (typeof message !== 'string' || !message) return measure ?? String(done);
  return measure ? `${message} (${measure})` : message;
}

/**
 * A tool call from a client that takes tasks. It goes through the pipeline like any other. If it
 * becomes a task, the same run goes on, and the task takes the request's place as its client.
 */
export class LongCall<Created extends Task> {
  readonly #kernel: Kernel;
  readonly #tasks: Tasks;
  readonly #request: Request;
  readonly #protocol: TaskProtocol<Created>;
  readonly #promotion: Promotion;
  readonly #answer = Promise.withResolvers<Result | Unanswered | Created>();
  readonly #first: Promise<Result | Unanswered>;
  #context: RequestContext;
  #handle?: TaskHandle;
  #progress?: Parameters<typeof statusOf>;
  #cancel?: () => void;
  #requestCancelled = false;

  constructor(
    kernel: Kernel,
    tasks: Tasks,
    request: Request,
    plain: RequestContext,
    protocol: TaskProtocol<Created>,
  ) {
    this.#kernel = kernel;
    this.#tasks = tasks;
    this.#request = request;
    this.#protocol = protocol;
    const task = (this.#promotion = new Promotion(kernel.limits, (tool) => {
      const fits = tasks.hasRoom(plain.caller);
      if (fits) this.#becomeTask(tool).catch(this.#answer.reject);
      return fits;
    }));
    this.#context = {
      ...plain,
      task,
      onCancel: (cancel) => {
        this.#cancel = cancel;
        if (!this.#handle) plain.onCancel(() => this.#cancelRequest());
        else if (this.#handle.signal.aborted) cancel();
      },
      progress: (...progress) => {
        this.#progress = progress;
        if (task.promoted) this.#showProgress();
        else plain.progress?.(...progress);
      },
      checkQuestion: (question) => {
        if (task.promoted) requireCapability(plain, question);
      },
    };
    this.#first = invoke(kernel, request, this.#context);
    this.#first.then(
      (outcome) => task.promoted || this.#answer.resolve(outcome),
      (error: unknown) => task.promoted || this.#answer.reject(error),
    );
  }

  /** The call's own outcome if it is quick, and else its task. */
  get answer(): Promise<Result | Unanswered | Created> {
    return this.#answer.promise;
  }

  // Once the client may know of the task, only `tasks/cancel` stops it.
  #cancelRequest() {
    if (this.#handle) return;
    this.#requestCancelled = true;
    this.#cancel?.();
  }

  async #becomeTask(tool: string) {
    const created = await this.#protocol.create(tool);
    const handle = (this.#handle = this.#tasks.handle(created.taskId));
    this.#answer.resolve(created);
    if (!handle) return this.#cancel?.();
    handle.signal.addEventListener('abort', () => this.#cancel?.());
    this.#showProgress();
    if (this.#requestCancelled) this.#tasks.end(handle.taskId, { status: 'cancelled' });
    const ending = await this.#finish(handle).catch((error: unknown) =>
      error instanceof ProtocolError
        ? failure(error.message, error.code, error.data)
        : failure(`${this.#kernel.secrets.redact(messageOf(error))} ${MAY_BE_DONE}`),
    );
    this.#tasks.end(handle.taskId, ending);
  }

  async #finish(handle: TaskHandle): Promise<Ending> {
    let outcome = await this.#first;
    for (let round = 1; outcome instanceof Unanswered; round++) {
      const answers = await this.#ask(handle, outcome, round);
      const given = afterRound(this.#context.answers, outcome.round, answers);
      this.#context = { ...this.#context, resumed: undefined, ...given };
      outcome = await invoke(this.#kernel, this.#request, this.#context);
    }
    if (this.#promotion.stoppedBy?.message === SHUT_DOWN) return CUT_OFF;
    return { status: 'completed', result: this.#protocol.project(outcome) };
  }

  /** Puts a run's questions to the client, and waits until all are answered. */
  async #ask(handle: TaskHandle, { requests, round }: Unanswered, count: number) {
    // A task may use each key only once.
    const sent = (key: string) => (count === 1 ? key : `${key}#${count}`);
    const ms = Math.min(this.#kernel.limits.questionSeconds * 1000, this.#promotion.remainingMs);
    const late = failure(`This task's question was not answered in time. ${MAY_BE_DONE}`);
    const timer = setTimeout(() => this.#tasks.end(handle.taskId, late), ms);
    try {
      if (count > ROUNDS) throw new Error(`This task asked over ${ROUNDS} rounds of questions.`);
      const questions = Object.entries(requests);
      const responses = await handle.requireInput(
        Object.fromEntries(questions.map(([key, question]) => [sent(key), question])),
      );
      return Object.fromEntries(questions.map(([key]) => [key, responses[sent(key)]]));
    } catch (error) {
      round?.abandon?.();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #showProgress() {
    if (!this.#progress) return;
    const status = this.#kernel.secrets.redact(statusOf(...this.#progress));
    void this.#handle?.status(status.slice(0, STATUS_LENGTH));
  }
}
