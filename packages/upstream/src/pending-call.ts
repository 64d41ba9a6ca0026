import type { InputRequest } from '@modelcontextprotocol/server';
import { type Call, ToolError, messageOf } from '@plugdeck/core';
import { requireCapability } from '@plugdeck/core/host';
import type { Connection, Waiter } from './connection.ts';
import { request as send } from './requests.ts';
import type { Fields } from './transport/transport.ts';

type QuestionId = string | number;

const MAX_QUESTIONS = 100;

/** Keeps track of a server's parked and cancelled calls. */
export interface CallTracker {
  /** Keeps a call while its caller answers a question, and returns the key that resumes it. */
  park(pending: PendingCall): number;
  /** Makes room, after a parked call has come to hold more. */
  trim(): void;
  cancelled(pending: PendingCall): void;
}

/**
 * One caller's request, under way at a server. When a 2025 server asks something, the caller's run
 * ends with that question and a later run takes its place here: the server sees one unbroken call.
 */
export class PendingCall implements Waiter {
  readonly id: number;
  readonly caller: string;
  /** The run that waits for the answer. There is none while the call is parked. */
  call?: Call;
  /** The size of the questions and result that it holds. */
  bytes = 0;
  /** Set while it waits for a 2025 task, whose progress comes under the first request's token. */
  task?: { id: string; progressToken: number };
  heardProgress = false;
  /** Runs when the server has answered, or the call is given up. */
  onEnd?: () => void;
  #waiter?: Waiter;
  #outcome?: Fields | Error;
  #questions?: Map<QuestionId, InputRequest>;
  readonly connection: Connection;
  private readonly tracker: CallTracker;

  constructor(connection: Connection, call: Call, tracker: CallTracker) {
    this.connection = connection;
    this.tracker = tracker;
    this.id = connection.nextId;
    this.caller = call.caller.id;
  }

  /** Whether the server still works on it. */
  get open(): boolean {
    return !this.#outcome;
  }

  /** Whether the server waits for an answer to a question of this call's. */
  get asking(): boolean {
    return Boolean(this.#questions?.size);
  }

  /** Gives the server the answers that a run brings, and waits for its result or next question. */
  join(call: Call): Promise<Fields> {
    return new Promise((resolve, reject) => {
      this.call = call;
      this.#waiter = { resolve, reject };
      for (const id of this.#questions?.keys() ?? []) {
        const answer = call.resumed?.answers[`question_${id}`];
        if (answer !== undefined && this.withdraw(id)) this.connection.respond(id, answer);
      }
      call.onStop(() => this.call === call && this.cancel('The call was cancelled.'));
      this.#advance();
    });
  }

  resolve(result: Fields | Error): void {
    this.#outcome ??= result;
    this.onEnd?.();
    this.#questions = undefined;
    if (!this.call && !(result instanceof Error)) this.#hold(result);
    this.#advance();
  }

  reject(error: Error): void {
    this.resolve(error);
  }

  ask(id: QuestionId, request: InputRequest): void {
    this.#questions ??= new Map();
    if (this.#questions.size >= MAX_QUESTIONS)
      return this.connection.refuse(id, 'Too many questions are open.');
    this.#questions.set(id, request);
    this.#hold(request);
    this.#advance();
  }

  /** Forgets a question, and says whether it was open. */
  withdraw(id: QuestionId): boolean {
    return this.#questions?.delete(id) ?? false;
  }

  cancel(why: string): void {
    for (const id of this.#questions?.keys() ?? []) this.connection.refuse(id, why);
    if (this.connection.cancel(this.id)) this.tracker.cancelled(this);
    if (this.task && !this.#outcome)
      send(this.connection, 'tasks/cancel', { taskId: this.task.id }).catch(() => {});
    this.reject(new ToolError(why));
  }

  #hold(value: object) {
    this.bytes += JSON.stringify(value).length;
    this.tracker.trim();
  }

  #advance() {
    const [call, waiter, outcome] = [this.call, this.#waiter, this.#outcome];
    if (!call || !waiter || !(outcome || this.asking)) return;
    this.call = undefined;
    if (outcome) return outcome instanceof Error ? waiter.reject(outcome) : waiter.resolve(outcome);
    const questions = [...(this.#questions ?? [])];
    try {
      for (const [, request] of questions) requireCapability(call, request);
      const requests = Object.fromEntries(
        questions.map(([id, request]) => [`question_${id}`, request]),
      );
      const state = { parked: this.tracker.park(this) };
      waiter.reject(
        call.suspend({ requests, state, abandon: () => this.cancel('The call was cancelled.') }),
      );
    } catch (error) {
      // The server may carry on without the answer, as it would if this client had refused.
      this.call = call;
      for (const [id] of questions)
        if (this.withdraw(id)) this.connection.refuse(id, messageOf(error));
    }
  }
}
