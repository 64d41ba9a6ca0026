import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  PerRequestHTTPServerTransport,
  type RequestId,
  type TransportSendOptions,
} from '@modelcontextprotocol/server';
import type { Caller } from '../plugin/call.ts';
import { MODERN } from '../protocol/revisions.ts';
import { keyOf, withId } from './message.ts';

/** Sends a message to a client. False if there is nothing to send it on. */
export type Send = (message: JSONRPCMessage) => boolean;

/** A request that awaits its answer. */
export interface PendingRequest {
  readonly caller: Caller;
  /** As the client sent it, with the client's own id and progress token. */
  readonly request: JSONRPCRequest;
  /** For its progress, log messages and questions. */
  readonly send: Send;
  /** What to run if it is cancelled. A listener on the SDK's signal would cost far more. */
  readonly onCancel: (() => void)[];
  /** `refused` says that the SDK turned the request down before any handler ran. */
  answer(message: JSONRPCMessage, refused: boolean): void;
}

/**
 * The transport of one long-lived SDK server. It gives each request an id that no other has had, so
 * clients that share the server may all use the same ids.
 *
 * The base class is there for its constructor alone: through it a server learns that it speaks
 * 2026-07-28, which has no handshake.
 */
export class Channel extends PerRequestHTTPServerTransport {
  readonly sessionId?: string;
  readonly #pending = new Map<RequestId, PendingRequest>();
  readonly #started = Promise.withResolvers<void>();
  readonly #sendUnrelated?: Send;
  #count = 0;
  #dispatching?: RequestId;

  /** With a session, it carries one client of an earlier revision; without, all of 2026-07-28. */
  constructor(session?: { id?: string; send: Send }) {
    super({ classification: session ? { era: 'legacy' } : { era: 'modern', revision: MODERN } });
    this.sessionId = session?.id;
    this.#sendUnrelated = session?.send;
  }

  /** Hands a request to the server, and gives the id that it has there. */
  open(pending: PendingRequest): RequestId {
    // Traces show this id, so it ends in the client's.
    const id = `${this.#count++}/${String(keyOf(pending.request.id))}`;
    this.#pending.set(id, pending);
    this.deliver(withId(pending.request, id) as JSONRPCRequest);
    return id;
  }

  /** The request that a handler is serving. It throws once that is cancelled. */
  pendingOf(id: RequestId): PendingRequest {
    const pending = this.#pending.get(id);
    if (!pending) throw new Error('The request was cancelled.');
    return pending;
  }

  /** Runs `stop` when a request is cancelled, or now if it has been. */
  onCancel(id: RequestId, stop: () => void): void {
    const pending = this.#pending.get(id);
    if (pending) pending.onCancel.push(stop);
    else stop();
  }

  /** Stops a request's work. Its client hears no more of it. */
  cancel(requestId: RequestId): void {
    const pending = this.#pending.get(requestId);
    if (!pending) return;
    this.#pending.delete(requestId);
    for (const stop of pending.onCancel) stop();
    this.deliver({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
  }

  /** Hands the server a message as it is. */
  deliver(message: JSONRPCMessage): void {
    if (!this.onmessage) return void this.#started.promise.then(() => this.deliver(message));
    this.#dispatching = 'id' in message ? message.id : undefined;
    this.onmessage(message);
    this.#dispatching = undefined;
  }

  override async start(): Promise<void> {
    this.#started.resolve();
  }

  override async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const id = ('method' in message ? options?.relatedRequestId : message.id) ?? '';
    const pending = this.#pending.get(id);
    if ('method' in message) {
      if (pending?.send(message) || this.#sendUnrelated?.(message) || !('id' in message)) return;
      throw new Error('The client has no open stream to be asked on.');
    }
    if (!pending) return;
    this.#pending.delete(id);
    message.id = pending.request.id;
    pending.answer(message, id === this.#dispatching);
  }

  override async close(): Promise<void> {
    for (const id of this.#pending.keys()) this.cancel(id);
    this.onclose?.();
  }
}
