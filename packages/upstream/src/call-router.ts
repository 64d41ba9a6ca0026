import { randomInt } from 'node:crypto';
import { type ElicitRequest, ProtocolErrorCode, isSpecType } from '@modelcontextprotocol/server';
import { type Call, ToolError } from '@plugdeck/core';
import type { Kernel } from '@plugdeck/core/host';
import { PendingCall, type CallTracker } from './pending-call.ts';
import type { Incoming, Connection } from './connection.ts';
import type { Fields } from './transport/transport.ts';

const MOST_PARKED = 1000;
const MOST_CANCELLED = 1000;
// A server need not obey a cancellation, so for this long it may still speak of that call.
const CANCELLED_MS = 60_000;

const UNCLEAR =
  'Plugdeck cannot tell which call this question belongs to, so it asked nobody. ' +
  'Call again when no other call of this server is running.';

// Python's servers send forms that the specification does not allow, as for an optional field, and
// many clients show them. The client that gets one is its judge.
const isElicitation = (request: Pick<Incoming, 'method' | 'params'>): request is ElicitRequest =>
  request.method === 'elicitation/create' && typeof request.params.message === 'string';

/** Takes what a server says during calls to the caller that it is meant for, and to no other. */
export class CallRouter implements CallTracker {
  readonly #parked = new Map<number, { pending: PendingCall; timer: NodeJS.Timeout }>();
  /** When each caller last cancelled a call, oldest first. */
  readonly #cancelled = new Map<string, number>();
  private readonly name: string;
  private readonly kernel: Kernel;

  constructor(name: string, kernel: Kernel) {
    this.name = name;
    this.kernel = kernel;
  }

  park(pending: PendingCall): number {
    if (this.#parked.size >= MOST_PARKED) this.#makeRoom();
    // A key must not name another call after this server's settings are reloaded.
    const key = randomInt(2 ** 48 - 1);
    const expire = () => this.#drop(key, 'The question was not answered in time.');
    this.#parked.set(key, {
      pending,
      timer: setTimeout(expire, this.kernel.limits.questionSeconds * 1000).unref(),
    });
    return key;
  }

  /** Continues a parked call. It is never started again: it may have done half of its work. */
  resume(key: number, call: Call): Promise<Fields> {
    const pending = this.#take(key);
    if (pending) return pending.join(call);
    throw new ToolError('The call that asked this has expired. It was not run again.');
  }

  cancelled({ caller }: PendingCall): void {
    this.#cancelled.delete(caller);
    this.#cancelled.set(caller, performance.now());
    if (this.#cancelled.size > MOST_CANCELLED)
      this.#cancelled.delete([...this.#cancelled.keys()][0] ?? '');
  }

  /** Handles a question, progress or a log message. */
  hear(message: Incoming, connection: Connection): void {
    const { id, method, params } = message;
    if (id !== undefined) return this.#question(id, message, connection);
    if (method === 'notifications/cancelled') {
      const { requestId } = params;
      if (typeof requestId !== 'string' && typeof requestId !== 'number') return;
      for (const pending of callsOn(connection)) pending.withdraw(requestId);
    } else if (isSpecType.ProgressNotification(message)) {
      const { progressToken, progress, total, message: words } = message.params;
      const pending = connection.waiters.get(Number(progressToken));
      if (pending instanceof PendingCall) pending.call?.progress(progress, total, words);
    } else if (isSpecType.LoggingMessageNotification(message)) {
      const { level, data, logger } = message.params;
      const call = this.#sourceOf(message, connection)?.call ?? this.#soleClient();
      if (call) call.log(level, data, logger);
      else
        this.kernel
          .logFor(this.name)
          [/^(?:debug|info|notice)$/.test(level) ? 'debug' : 'warn']('It logged', { data });
    }
  }

  /** Cancels the parked calls, which nobody can come back to. */
  close(): void {
    for (const key of this.#parked.keys()) this.#drop(key, 'The server was stopped.');
  }

  #take(key: number) {
    const { pending, timer } = this.#parked.get(key) ?? {};
    clearTimeout(timer);
    this.#parked.delete(key);
    return pending;
  }

  #drop(key: number, why: string) {
    const pending = this.#take(key);
    if (!pending?.call) pending?.cancel(why);
  }

  /** Drops the oldest call of the caller who has parked the most. */
  #makeRoom() {
    const held = new Map<string, number>();
    for (const { pending } of this.#parked.values())
      held.set(pending.caller, (held.get(pending.caller) ?? 0) + 1);
    const most = Math.max(...held.values());
    for (const [key, { pending }] of this.#parked) {
      if (held.get(pending.caller) === most) return this.#drop(key, 'Too many questions are open.');
    }
  }

  #soleClient() {
    const { soleClient } = this.kernel;
    return soleClient && this.kernel.facts(soleClient.caller).plugins.includes(this.name)
      ? soleClient
      : undefined;
  }

  #question(id: string | number, message: Incoming, connection: Connection) {
    const request = { method: message.method, params: message.params };
    if (request.method === 'ping') return connection.respond(id, {});
    if (
      connection.modern ||
      !(isElicitation(request) || isSpecType.CreateMessageRequest(request))
    ) {
      return connection.refuse(
        id,
        `Plugdeck cannot pass on this ${request.method}.`,
        ProtocolErrorCode.MethodNotFound,
      );
    }
    const pending = this.#sourceOf(message, connection);
    if (pending) pending.ask(id, request);
    else connection.refuse(id, UNCLEAR);
  }

  /** The one call that a message can come from. Only Streamable HTTP says which that is. */
  #sourceOf({ during }: Incoming, connection: Connection): PendingCall | undefined {
    if (during !== undefined) {
      const pending = connection.waiters.get(during);
      return pending instanceof PendingCall ? pending : undefined;
    }
    const calls = callsOn(connection);
    // One that waits for an answer is quiet. That is a guess, so it may only choose within a caller.
    const [source, ...rivals] = calls.length > 1 ? calls.filter(({ asking }) => !asking) : calls;
    if (!source || rivals.length > 0 || calls.some(({ caller }) => caller !== source.caller))
      return undefined;
    const since = performance.now() - CANCELLED_MS;
    const mayBeOfCancelledCall = [...this.#cancelled].some(
      ([caller, at]) => at > since && caller !== source.caller,
    );
    return mayBeOfCancelledCall ? undefined : source;
  }
}

const callsOn = (connection: Connection) =>
  [...connection.waiters.values()].filter((one) => one instanceof PendingCall);
