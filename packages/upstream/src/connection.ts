import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { MODERN, isRecord } from '@plugdeck/core/host';
import { shorten } from './output-tail.ts';
import {
  type Fields,
  type Outgoing,
  type Transport,
  UpstreamError,
  type TransportEvents,
} from './transport/transport.ts';

/** Whoever waits for the answer to a request. */
export interface Waiter {
  resolve(result: Fields): void;
  reject(error: Error): void;
}

/** A request or notification from the server. */
export interface Incoming {
  id?: string | number;
  method: string;
  params: Fields;
  /** The request on whose own stream it came. */
  during?: number;
}

/** What a connection tells its owner. */
export interface ConnectionEvents {
  incoming(message: Incoming, connection: Connection): void;
  missed(connection: Connection): void;
  broken(error: Error, connection: Connection): void;
}

/** Opens a transport. `onEnd` fails every request under way. */
export type OpenTransport = (events: TransportEvents, onEnd: (error: Error) => void) => Transport;

const MAX_REPLIES = 100;

/** A server's `error`, which may lack a code or a message, or be only a text. */
export function protocolError(error: unknown): ProtocolError {
  const { code, message, data } = isRecord(error)
    ? error
    : { code: undefined, message: error, data: undefined };
  const known = typeof code === 'number' && Number.isSafeInteger(code);
  const text =
    typeof message === 'string' ? message.trim() : isRecord(message) && JSON.stringify(message);
  return new ProtocolError(
    known ? code : ProtocolErrorCode.InternalError,
    shorten(
      text || `The server gave ${known ? `error ${code}` : 'an error'} without a message.`,
      100_000,
    ),
    data,
  );
}

/**
 * JSON-RPC with one process or session. The SDK's client would check every message against its
 * schemas, at several times the cost of the call, and drop the fields that it does not know.
 */
export class Connection {
  /** Set by the handshake. */
  revision = MODERN;
  capabilities: Fields = {};
  instructions?: string;
  readonly waiters = new Map<number, Waiter>();
  readonly #transport: Transport;
  #lastId = 0;
  #replies = 0;
  #ended?: Error;
  #onIdle?: () => void;
  #closed?: Promise<void>;
  private readonly events: ConnectionEvents;

  constructor(open: OpenTransport, events: ConnectionEvents) {
    this.events = events;
    this.#transport = open(
      {
        message: (message, during) => this.#receive(message, during),
        failed: (id, error) => this.forget(id)?.reject(error),
        missed: () => events.missed(this),
        broken: (error) => events.broken(error, this),
      },
      (error) => {
        events.broken(error, this);
        this.#end(error);
      },
    );
  }

  get modern(): boolean {
    return this.revision >= MODERN;
  }

  /** Whether it is closed or closing. */
  get closing(): boolean {
    return Boolean(this.#ended ?? this.#closed);
  }

  /** The id that the next request will have. */
  get nextId(): number {
    return this.#lastId + 1;
  }

  agree(revision: string, { capabilities, instructions }: Fields): void {
    this.revision = revision;
    this.capabilities = isRecord(capabilities) ? capabilities : {};
    if (typeof instructions === 'string') this.instructions = instructions.trim() || undefined;
    this.#transport.agreed?.(revision);
  }

  /** Whether the server declared a capability, or a flag inside one. */
  offers(capability: string, flag?: string): boolean {
    const declared = this.capabilities[capability];
    return isRecord(declared) && (flag === undefined || declared[flag] === true);
  }

  offersExtension(id: string): boolean {
    const { extensions } = this.capabilities;
    return isRecord(extensions) && isRecord(extensions[id]);
  }

  /** Sends a request, and returns its id. */
  start(method: string, params: Fields, waiter: Waiter, headers?: Record<string, string>): number {
    const id = ++this.#lastId;
    if (this.#ended) waiter.reject(this.#ended);
    else {
      this.waiters.set(id, waiter);
      void this.#transport.send({ jsonrpc: '2.0', id, method, params }, headers);
    }
    return id;
  }

  async notify(method: string, params?: Fields): Promise<void> {
    if (!this.#ended) await this.#transport.send({ jsonrpc: '2.0', method, params });
  }

  /** Answers a request of the server's. */
  respond(id: string | number, result: unknown): void {
    this.#reply({ jsonrpc: '2.0', id, result });
  }

  refuse(
    id: string | number,
    message: string,
    code: number = ProtocolErrorCode.InternalError,
  ): void {
    this.#reply({ jsonrpc: '2.0', id, error: { code, message } });
  }

  /** Stops waiting for a request, and tells the server. Returns whether it was still under way. */
  cancel(id: number): boolean {
    if (!this.waiters.has(id)) return false;
    // Over HTTP in 2026-07-28, closing the stream is what cancels a request.
    if (!(this.modern && this.#transport.drop))
      void this.notify('notifications/cancelled', { requestId: id });
    this.#transport.drop?.(id);
    this.forget(id);
    return true;
  }

  /** Gives the requests under way `graceMs` to end, then closes the transport. */
  close(graceMs = 0): Promise<void> {
    if (graceMs === 0) this.#onIdle?.();
    return (this.#closed ??= new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, this.waiters.size > 0 ? graceMs : 0);
      this.#onIdle = () => resolve(clearTimeout(timer));
    }).then(() => {
      this.#end(new UpstreamError('was stopped'));
      return this.#transport.close();
    }));
  }

  // Over HTTP each reply takes a socket, so a flood of requests must not be answered all at once.
  #reply(message: Outgoing) {
    if (this.#ended || this.#replies >= MAX_REPLIES) return;
    const sent = this.#transport.send(message);
    if (!sent) return;
    this.#replies++;
    void sent.then(() => this.#replies--);
  }

  #end(error: Error) {
    this.#ended ??= error;
    for (const id of this.waiters.keys()) this.forget(id)?.reject(error);
  }

  /** Stops waiting for a request, without telling the server. */
  forget(id: number): Waiter | undefined {
    const waiter = this.waiters.get(id);
    if (this.waiters.delete(id) && this.waiters.size === 0) this.#onIdle?.();
    return waiter;
  }

  #receive(message: unknown, during?: number) {
    if (!isRecord(message) || this.#ended) return;
    const { id, method, params, result, error } = message;
    if (typeof method === 'string') {
      const asked = typeof id === 'string' || typeof id === 'number' ? id : undefined;
      this.events.incoming(
        { id: asked, method, params: isRecord(params) ? params : {}, during },
        this,
      );
      return;
    }
    const waiter = this.forget(Number(id));
    if (error || error === '') waiter?.reject(protocolError(error));
    else if (isRecord(result)) waiter?.resolve(result);
    else waiter?.reject(new UpstreamError('answered with neither a result nor an error'));
  }
}
