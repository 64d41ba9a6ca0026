import { randomInt } from 'node:crypto';
import {
  type ElicitRequest,
  type LoggingMessageNotification,
  ProtocolErrorCode,
  isSpecType,
} from '@modelcontextprotocol/server';
import { type Call, ToolError, nextToEvict } from '@plugdeck/core';
import type { Kernel } from '@plugdeck/core/host';
import { PendingCall, type CallTracker } from './pending-call.ts';
import type { Incoming, Connection } from './connection.ts';
import { shorten } from './output-tail.ts';
import { relatedTask, withoutRelatedTask } from './tasks/legacy.ts';
import { type Fields, MAY_HAVE_RUN } from './transport/transport.ts';

const MOST_PARKED = 1000;
const MOST_CANCELLED = 1000;
// Of a log or progress message. Redacting more would hold the event loop.
const MAX_TEXT = 100_000;
// A server need not obey a cancellation, so for this long a message may still be from that call.
const CANCELLED_MS = 60_000;

const UNCLEAR =
  'Plugdeck cannot tell which call this question belongs to, so it asked nobody. ' +
  'Call again when no other call of this server is running.';

// Python's servers send forms that the specification does not allow, as for an optional field, and
// many clients show them. So the client decides whether a form is valid.
const isElicitation = (request: Pick<Incoming, 'method' | 'params'>): request is ElicitRequest =>
  request.method === 'elicitation/create' && typeof request.params.message === 'string';

/** Routes a server's questions, progress and logs to the caller whose call raised them, and no other. */
export class CallRouter implements CallTracker {
  readonly #parked = new Map<number, { pending: PendingCall; timer: NodeJS.Timeout }>();
  /** When each caller last cancelled a call, oldest first. */
  readonly #cancelled = new Map<string, number>();
  private readonly name: string;
  private readonly kernel: Kernel;
  private readonly redact: (text: string) => string;
  /** Whether all of its calls are one caller's. */
  private readonly isolated: boolean;

  constructor(name: string, kernel: Kernel, redact: (text: string) => string, isolated = false) {
    this.isolated = isolated;
    this.redact = redact;
    this.name = name;
    this.kernel = kernel;
  }

  park(pending: PendingCall): number {
    this.trim(pending);
    // A key must not name another call after this server's settings are reloaded.
    const key = randomInt(2 ** 48 - 1);
    const expire = () => this.#drop(key, 'The question was not answered in time.');
    this.#parked.set(key, {
      pending,
      timer: setTimeout(expire, this.kernel.limits.questionSeconds * 1000).unref(),
    });
    return key;
  }

  /** Cancels the oldest parked calls of the caller who holds the most, until `next` fits too. */
  trim(next?: PendingCall): void {
    const { resultBytes } = this.kernel.limits;
    const size = () =>
      this.#parked.values().reduce((sum, { pending }) => sum + pending.bytes, next?.bytes ?? 0);
    const full = () => this.#parked.size + (next ? 1 : 0) > MOST_PARKED;
    while (full() || size() > resultBytes) {
      const byCount = full();
      const [key] =
        nextToEvict(this.#parked, {
          callerOf: ([, { pending }]) => pending.caller,
          weightOf: ([, { pending }]) => (byCount ? 1 : pending.bytes),
        }) ?? [];
      if (key === undefined) return;
      this.#drop(key, 'Too many questions are open.');
    }
  }

  /** Continues a parked call. It is never started again: it may have done half of its work. */
  resume(key: number, call: Call): Promise<Fields> {
    const pending = this.#take(key);
    if (pending) return pending.join(call);
    throw new ToolError(`The call that asked this has expired. ${MAY_HAVE_RUN}`);
  }

  cancelled({ caller }: PendingCall): void {
    this.#cancelled.delete(caller);
    this.#cancelled.set(caller, performance.now());
    if (this.#cancelled.size > MOST_CANCELLED)
      this.#cancelled.delete(this.#cancelled.keys().next().value ?? '');
  }

  /** Handles a question, progress or a log message. */
  receive(message: Incoming, connection: Connection): void {
    const { id, method, params } = message;
    if (id !== undefined) return this.#question(id, message, connection);
    if (method === 'notifications/cancelled') {
      const { requestId } = params;
      if (typeof requestId !== 'string' && typeof requestId !== 'number') return;
      for (const pending of callsOn(connection)) pending.withdraw(requestId);
    } else if (isSpecType.ProgressNotification(message)) {
      const { progressToken, progress, total, message: words } = message.params;
      const token = Number(progressToken);
      const pending =
        connection.waiters.get(token) ??
        callsOn(connection).find(({ task }) => task?.progressToken === token);
      if (!(pending instanceof PendingCall)) return;
      pending.heardProgress = true;
      pending.call?.progress(progress, total, words && shorten(words, MAX_TEXT));
    } else if (isSpecType.LoggingMessageNotification(message)) {
      const anyOwn = this.isolated ? callsOn(connection).find(({ call }) => call) : undefined;
      this.#log(message.params, (this.#sourceOf(message, connection) ?? anyOwn)?.call);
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

  /** Logs to the call that a message is from, else to the only client, else to the gateway's log. */
  #log({ level, data, logger }: LoggingMessageNotification['params'], source?: Call) {
    const text = typeof data === 'string' ? data : (JSON.stringify(data) ?? '');
    const call = source ?? this.#soleClient();
    if (call)
      return call.log(level, text.length > MAX_TEXT ? shorten(text, MAX_TEXT) : data, logger);
    if (this.isolated) return;
    const log = this.kernel.logFor(this.name);
    const write = /^(?:debug|info|notice)$/.test(level) ? log.debug : log.warn;
    write('It logged', { data: this.redact(shorten(text)) });
  }

  #soleClient() {
    const { soleClient } = this.kernel;
    return soleClient && this.kernel.facts(soleClient.caller).plugins.includes(this.name)
      ? soleClient
      : undefined;
  }

  #question(id: string | number, message: Incoming, connection: Connection) {
    const request = { method: message.method, params: withoutRelatedTask(message.params) };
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

  /** The one call that a message can come from. Only a task, or Streamable HTTP, says which that is. */
  #sourceOf({ during, params }: Incoming, connection: Connection): PendingCall | undefined {
    const taskId = relatedTask(params);
    if (taskId !== undefined) return callsOn(connection).find(({ task }) => task?.id === taskId);
    if (during !== undefined) {
      const pending = connection.waiters.get(during);
      return pending instanceof PendingCall ? pending : undefined;
    }
    const calls = callsOn(connection);
    // A parked call usually sends nothing, so it is not the source. Since that is only likely, it
    // decides between one caller's calls and never between callers.
    const [source, ...rivals] = calls.length > 1 ? calls.filter(({ asking }) => !asking) : calls;
    if (!source || rivals.length > 0 || calls.some(({ caller }) => caller !== source.caller))
      return undefined;
    const since = performance.now() - CANCELLED_MS;
    const mayBeFromCancelledCall = [...this.#cancelled].some(
      ([caller, at]) => at > since && caller !== source.caller,
    );
    return mayBeFromCancelledCall ? undefined : source;
  }
}

const callsOn = (connection: Connection) =>
  [...connection.waiters.values()].filter((one) => one instanceof PendingCall);
