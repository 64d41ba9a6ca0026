import { setTimeout as delay } from 'node:timers/promises';
import { MODERN, isRecord, mirroredHeaders } from '@plugdeck/core/host';
import {
  type HttpEndpoint,
  type Reply,
  asUpstreamError,
  isEventStream,
  refusal,
} from './http-endpoint.ts';
import {
  type Fields,
  type Outgoing,
  type Transport,
  UpstreamError,
  type TransportEvents,
} from './transport.ts';

/** Where to resume an event stream, and after how long. */
interface StreamPosition {
  lastEventId?: string;
  retryMs: number;
}

const RETRY_MS = 1000;
const DELETE_MS = 1000;

// The codes that the SDKs' transports give, before any handler runs.
const TRANSPORT_ERRORS: unknown[] = [-32_000, -32_001, -32_600];

/** Whether a refusal means that the session is gone. An `error` with the request's id may be a tool's own. */
function endsSession(status: number, text: string, error?: Fields) {
  const namesSession = /session|not initialized/i.test(text);
  if (error && !(namesSession && TRANSPORT_ERRORS.includes(error.code))) return false;
  // The specification says 404, but the SDK's example, which many servers copy, says 400.
  return status === 404 || (status === 400 && namesSession);
}

/** Streamable HTTP, with a session or without. */
export class StreamableTransport implements Transport {
  readonly #streams = new Map<number, AbortController>();
  readonly #closed = new AbortController();
  #revision = MODERN;
  #session?: string;
  private readonly http: HttpEndpoint;
  private readonly events: TransportEvents;

  constructor(http: HttpEndpoint, events: TransportEvents) {
    this.http = http;
    this.events = events;
  }

  agreed(revision: string): void {
    this.#revision = revision;
  }

  async send(message: Outgoing, more?: Record<string, string>): Promise<void> {
    const id = message.method && typeof message.id === 'number' ? message.id : undefined;
    const stream = new AbortController();
    if (id !== undefined) this.#streams.set(id, stream);
    const isInitialize = message.method === 'initialize';
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(!isInitialize && this.#sessionHeaders()),
      ...(!isInitialize && this.#revision >= MODERN && { ...mirroredHeaders(message), ...more }),
    };
    try {
      const body = JSON.stringify(message);
      const reply = await this.http.send({
        method: 'POST',
        headers,
        body,
        signal: stream.signal,
      });
      if (isInitialize) this.#session = reply.headers['mcp-session-id']?.toString();
      await this.#read(reply, id, stream.signal);
      if (message.method === 'notifications/initialized') void this.#listen();
      if (id !== undefined && this.#streams.has(id)) throw new UpstreamError('gave no MCP answer');
    } catch (error) {
      if (stream.signal.aborted) return;
      const failure = asUpstreamError(error);
      if (failure.details.unsent) this.events.broken(failure);
      if (id !== undefined) this.events.failed(id, failure);
    } finally {
      if (id !== undefined) this.#streams.delete(id);
    }
  }

  drop(id: number): void {
    this.#streams.get(id)?.abort();
  }

  async close(): Promise<void> {
    this.#closed.abort();
    if (this.#session) {
      const signal = AbortSignal.timeout(DELETE_MS);
      await this.http
        .send({ method: 'DELETE', headers: this.#sessionHeaders(), signal })
        .catch(() => {});
    }
    await this.http.close();
  }

  #sessionHeaders() {
    return { 'mcp-protocol-version': this.#revision, 'mcp-session-id': this.#session };
  }

  #deliver(message: unknown, during?: number) {
    if (isRecord(message) && !('method' in message) && message.id === during) {
      this.#streams.delete(Number(during));
    }
    this.events.message(message, during);
  }

  async #read(reply: Reply, id: number | undefined, signal: AbortSignal) {
    if (reply.statusCode >= 300) return this.#refused(reply, id);
    if (!isEventStream(reply)) {
      for (const one of [this.http.parse(await this.http.text(reply))].flat())
        this.#deliver(one, id);
      return;
    }
    // A server may close the stream of a long call, and continue it when asked. The call does not run again.
    const position: StreamPosition = { retryMs: RETRY_MS };
    for (let stream = reply; ; stream = await this.#get(position, signal)) {
      if (stream.statusCode !== 200) return void stream.body.dump();
      await this.#follow(stream, position, id).catch((error: unknown) => {
        if (error instanceof UpstreamError || !position.lastEventId) throw error;
      });
      if (id === undefined || !this.#streams.has(id) || !position.lastEventId) return;
      await delay(position.retryMs, undefined, { signal });
    }
  }

  async #refused(reply: Reply, id?: number) {
    const { statusCode: status } = reply;
    const text = await this.http.text(reply);
    const body = this.http.parse(text);
    const error = isRecord(body) && body.id === id && isRecord(body.error) ? body.error : undefined;
    if (this.#session && endsSession(status, text, error)) {
      throw new UpstreamError('ended our session', { unsent: true, expired: true });
    }
    if (error) return this.#deliver(body, id);
    throw refusal(status, text);
  }

  // Its failures are never marked `unsent`, because the call whose stream it resumes was sent.
  #get({ lastEventId }: StreamPosition, signal: AbortSignal) {
    const headers = {
      ...this.#sessionHeaders(),
      accept: 'text/event-stream',
      'last-event-id': lastEventId,
    };
    return this.http.send({ method: 'GET', headers, signal }).catch((error: unknown) => {
      throw new UpstreamError(asUpstreamError(error).message);
    });
  }

  #follow(reply: Reply, position: StreamPosition, during?: number) {
    return this.http.events(
      reply,
      ({ id, event = 'message', data }) => {
        position.lastEventId = id ?? position.lastEventId;
        if (event === 'message' && data) this.#deliver(this.http.parse(data), during);
      },
      (ms) => (position.retryMs = Math.min(Math.max(ms, 100), 30_000)),
    );
  }

  /** Keeps open the stream on which a 2025 server sends the messages that belong to no request. */
  async #listen() {
    const { signal } = this.#closed;
    const position: StreamPosition = { retryMs: RETRY_MS };
    let again = false;
    try {
      for (; ; again = true) {
        const reply = await this.#get(position, signal);
        if (reply.statusCode !== 200 || !isEventStream(reply)) {
          await reply.body.dump();
          throw new UpstreamError('ended our session', { expired: true });
        }
        if (again) this.events.missed();
        await this.#follow(reply, position).catch(() => {});
        await delay(position.retryMs, undefined, { signal });
      }
    } catch (error) {
      // The stream is optional, so a server that never gave one is not broken, however it refuses.
      if (again && !signal.aborted) this.events.broken(asUpstreamError(error));
    }
  }
}
