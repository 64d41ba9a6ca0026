import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/server';
import type { Caller } from '../plugin/call.ts';
import type { Binding, SessionServer } from '../protocol/binding.ts';
import { isStateless, revisionError } from '../protocol/revisions.ts';
import { closingResult, isListen } from '../protocol/subscriptions.ts';
import type { Channel, Send } from './channel.ts';
import { BadMessage, type Body, cancelledBy, errorResponse, isRequest, keyOf } from './message.ts';

/** Where a framing wants to hear about the requests of one body or line. */
export interface Reply {
  /** Takes what comes before the answer: progress, log messages and questions. */
  send: Send;
  /** Takes the answer, an array for a batch, or nothing if all was cancelled. */
  end: (answer: Body | undefined, refused: boolean) => void;
}

/** Who is at the other end, and how to reach it outside a request. */
export interface ConnectionOptions {
  caller: Caller;
  send?: Send;
  /** Whether it speaks 2026-07-28. Left out, its first request that is no probe decides. */
  stateless?: boolean;
  sessionId?: string;
}

interface OpenRequest {
  request: JSONRPCRequest;
  cancel: () => void;
  settle: (answer?: JSONRPCMessage, refused?: boolean) => void;
}

const { InternalError, InvalidRequest } = ProtocolErrorCode;
const MOST_LISTENS = 1024;

/**
 * One client's scope of request ids: a stdio stream, a session, or a single POST of 2026-07-28.
 * Every framing feeds one. It sees to batches and cancellation, and picks the channel.
 */
export class Connection {
  readonly caller: Caller;
  readonly #binding: Binding;
  readonly #options: ConnectionOptions;
  readonly #open = new Map<unknown, OpenRequest>();
  #stateless?: boolean;
  #session?: SessionServer;
  #listens = 0;

  constructor(binding: Binding, options: ConnectionOptions) {
    this.caller = options.caller;
    this.#binding = binding;
    this.#options = options;
    this.#stateless = options.stateless;
  }

  /** The requests that await an answer, without the listen streams, which never get one. */
  get running(): number {
    return this.#open.size - this.#listens;
  }

  /** Whether the request with this `keyOf` awaits an answer. */
  runs(key: unknown): boolean {
    return this.#open.has(key);
  }

  /** Sends a log message outside any request, which 2026-07-28 cannot. */
  readonly log: SessionServer['log'] = (...message) => this.#session?.log(...message);

  /**
   * Takes a body or line. `reply` is used only if it holds a request. A session's caller may have
   * a newer token than the one that opened it.
   */
  receive(body: Body, reply: Reply, caller = this.caller): void {
    const { kernel } = this.#binding;
    kernel.trace('received', body);
    const messages = Array.isArray(body) ? body : [body];
    const requests = messages.filter(isRequest);
    this.#refuseReusedIds(requests);

    const answers: JSONRPCMessage[] = [];
    let waiting = requests.length;
    const settled = (answer?: JSONRPCMessage, refused = false) => {
      if (answer) answers.push(answer);
      if (--waiting > 0) return;
      const whole = Array.isArray(body) && answers.length > 0 ? answers : answers[0];
      if (whole) kernel.trace('sent', whole);
      reply.end(whole, refused);
    };
    const send = this.#traced(reply.send);
    for (const message of messages) {
      if (isRequest(message)) this.#start(message, caller, send, settled);
      else this.#notice(message);
    }
  }

  /** Stops its requests. With a reason, each is answered first. */
  close(reason?: string): void {
    for (const { request, cancel, settle } of this.#open.values()) {
      cancel();
      if (reason === undefined) settle();
      else if (isListen(request)) settle(closingResult(request, this.#binding.kernel));
      else settle(errorResponse({ code: InternalError, message: reason }, request.id));
    }
    void this.#session?.channel.close();
  }

  #start(request: JSONRPCRequest, caller: Caller, send: Send, settled: OpenRequest['settle']) {
    const stateless = this.#stateless ?? isStateless(request);
    if (request.method !== 'server/discover') this.#stateless = stateless;
    const listens = Number(isListen(request));
    const error =
      this.#listens + listens > MOST_LISTENS
        ? { code: InternalError, message: `${MOST_LISTENS} listen streams are open already.` }
        : stateless && revisionError(request);
    if (error) return settled(errorResponse(error, request.id), true);

    const channel = stateless ? this.#binding.statelessChannel : this.#sessionChannel();
    const key = keyOf(request.id);
    const settle: OpenRequest['settle'] = (answer, refused) => {
      this.#open.delete(key);
      this.#listens -= listens;
      settled(answer, refused);
    };
    this.#listens += listens;
    this.#open.set(key, { request, settle, cancel: () => channel.cancel(id) });
    const id: RequestId = channel.open({ caller, request, send, onCancel: [], answer: settle });
  }

  // Nothing but requests goes to the shared server, where an id could name another client's.
  #notice(message: JSONRPCMessage) {
    const cancelled = cancelledBy(message);
    if (cancelled === undefined) return this.#session?.channel.deliver(message);
    const open = this.#open.get(cancelled);
    open?.cancel();
    open?.settle();
  }

  #sessionChannel(): Channel {
    const { caller, sessionId: id, send = () => false } = this.#options;
    this.#session ??= this.#binding.openSession(caller, { id, send: this.#traced(send) });
    return this.#session.channel;
  }

  #refuseReusedIds(requests: JSONRPCRequest[]) {
    const keys = requests.map(({ id }) => keyOf(id));
    const reused =
      requests[keys.findIndex((key, at) => this.#open.has(key) || keys.indexOf(key) < at)];
    if (!reused) return;
    const message = `Invalid request: id ${JSON.stringify(reused.id)} belongs to a running request.`;
    throw new BadMessage(InvalidRequest, message);
  }

  #traced(send: Send): Send {
    return (message) => {
      this.#binding.kernel.trace('sent', message);
      return send(message);
    };
  }
}
