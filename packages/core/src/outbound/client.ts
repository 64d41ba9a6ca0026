import { OutboundError } from './failure.ts';
import type { openNetwork } from './network.ts';
import type { ClientOptions, RequestOptions } from './options.ts';
import { HostQueue } from './queue.ts';
import type { BodySchema, Reply } from './reply.ts';
import { OutboundRequest } from './request.ts';

/** One server-sent event. */
export interface ServerEvent {
  event?: string;
  data: string;
}

/**
 * The HTTP client of one service. Creating it costs nothing. It fails with an `OutboundError`, or
 * with the reason of the caller's signal.
 */
export class HttpClient {
  readonly #options: ClientOptions;
  readonly #queue: HostQueue;
  #network?: Promise<ReturnType<typeof openNetwork>>;

  constructor(options: ClientOptions = {}) {
    this.#options = options;
    this.#queue = new HostQueue(options.concurrency ?? 6, options.minIntervalMs ?? 0);
  }

  /** The whole answer. */
  async request(url: string | URL, options: RequestOptions = {}): Promise<Reply> {
    return this.#prepare(url, options, '*/*').whole();
  }

  /** The answer as JSON that `schema` accepts. */
  async json<Value>(
    url: string | URL,
    schema: BodySchema<Value>,
    options: RequestOptions = {},
  ): Promise<Value> {
    return (await this.#prepare(url, options, 'application/json').whole()).json(schema);
  }

  /** Server-sent events as they arrive. The deadline and size limit cover the whole stream. */
  async *events(url: string | URL, options: RequestOptions = {}): AsyncGenerator<ServerEvent> {
    const { createParser } = await import('eventsource-parser');
    const request = this.#prepare(url, options, 'text/event-stream');
    try {
      const opened = await request.attempt((answer) => answer);
      const isStream = /^text\/event-stream/i.test(opened.headers.get('content-type') ?? '');
      const events: ServerEvent[] = [];
      const parser = createParser({ onEvent: (event) => events.push(event) });
      const decoder = new TextDecoder();
      for await (const chunk of request.chunks(opened)) {
        if (!isStream) break;
        parser.feed(decoder.decode(chunk, { stream: true }));
        yield* events.splice(0);
      }
      if (!isStream) {
        throw new OutboundError(
          'format',
          `${request.service} did not answer with an event stream.`,
        );
      }
    } finally {
      request.end();
    }
  }

  /** Drops every connection. Pass it to `deck.onClose`. */
  async close(): Promise<void> {
    const network = await this.#network?.catch(() => undefined);
    await network?.close();
  }

  #prepare(url: string | URL, options: RequestOptions, accept: string) {
    const {
      signal,
      timeoutMs = this.#options.timeoutMs,
      maxBytes = this.#options.maxBytes,
      retries = this.#options.retries,
    } = options;
    const headers = { accept, ...options.headers };
    const merged = { ...this.#options, ...options, signal, timeoutMs, maxBytes, retries, headers };
    return new OutboundRequest(url, merged, this.#queue, () => {
      this.#network ??= import('./network.ts').then((module) => module.openNetwork(this.#options));
      return this.#network;
    });
  }
}
