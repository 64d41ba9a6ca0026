import { setTimeout as sleep } from 'node:timers/promises';
import { type Deadline, deadline, untilAborted } from './abort.ts';
import { BufferedReply } from './buffered-reply.ts';
import { Cookies } from './cookies.ts';
import { OutboundError, networkFailure, statusFailure } from './failure.ts';
import { type Hop, firstHop, nextHop } from './hops.ts';
import { boundedBody } from './http-basics.ts';
import type { openNetwork } from './network.ts';
import type { ClientOptions, RequestOptions } from './options.ts';
import type { HostQueue } from './queue.ts';
import type { Reply, ReplyHead } from './reply.ts';

const MAX_REDIRECTS = 10;
const MAX_ERROR_BYTES = 64_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const TRANSIENT_STATUSES = new Set([408, 502, 503, 504]);

/** An accepted answer whose body is still to come. */
export interface Opened extends ReplyHead {
  body: AsyncIterable<Uint8Array>;
}

/** One request from start to end: its deadline, attempts and redirects. */
export class OutboundRequest {
  readonly service: string;
  readonly #first: Hop;
  readonly #deadline: Deadline;
  readonly #secrets: string[];
  private readonly options: ClientOptions & RequestOptions;
  private readonly queue: HostQueue;
  private readonly network: () => Promise<ReturnType<typeof openNetwork>>;

  constructor(
    address: string | URL,
    options: ClientOptions & RequestOptions,
    queue: HostQueue,
    network: () => Promise<ReturnType<typeof openNetwork>>,
  ) {
    this.options = options;
    this.queue = queue;
    this.network = network;
    const { timeoutMs = 10_000, secrets = [] } = options;
    this.#first = firstHop(address, options, options.userAgent);
    this.#secrets = secrets.flatMap((secret) => secret?.trim() || []);
    this.service = options.service ?? this.#first.url.host;
    const message = `${this.service} did not finish answering within ${timeoutMs / 1000} s.`;
    const late = () => new OutboundError('timeout', message);
    this.#deadline = deadline(timeoutMs, late, options.signal);
  }

  /** Stops the clock. */
  end(): void {
    this.#deadline.end();
  }

  /** Runs to the end of the body. */
  whole(): Promise<Reply> {
    return this.attempt(async (opened) => {
      const chunks = await Array.fromAsync(this.chunks(opened));
      return new BufferedReply(this.service, opened, Buffer.concat(chunks));
    }).finally(() => this.end());
  }

  /** Sends the request and hands the answer to `read`; again after a transient fault. */
  async attempt<Value>(read: (opened: Opened) => Value | Promise<Value>): Promise<Value> {
    const { signal, remainingMs } = this.#deadline;
    const { retries = 2, idempotent = /^(?:GET|HEAD)$/.test(this.#first.method) } = this.options;
    for (let made = 0; ; made++) {
      try {
        return await read(await this.#open());
      } catch (error) {
        const waitMs = idempotent && made < retries ? retryDelay(error, made) : undefined;
        if (waitMs === undefined || waitMs >= remainingMs()) throw error;
        await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  }

  /** The body as it arrives, up to the size limit. Leaving early closes the connection. */
  async *chunks({ body }: Opened): AsyncGenerator<Uint8Array> {
    const { maxBytes = 5_000_000 } = this.options;
    const message = `The answer from ${this.service} is over the limit of ${maxBytes / 1e6} MB.`;
    try {
      yield* boundedBody(body, maxBytes, () => new OutboundError('size', message));
    } catch (error) {
      this.#fail(error);
    }
  }

  async #open(): Promise<Opened> {
    const { signal } = this.#deadline;
    const { caller, redirect, accept = (status) => status >= 200 && status < 300 } = this.options;
    const network = await this.network();
    const cookies = new Cookies();
    for (let hop = this.#first, followed = 0; ; followed++) {
      const { url } = hop;
      const init = {
        method: hop.method,
        body: hop.body,
        headers: cookies.addTo(hop.headers, url),
        signal,
      };
      const { status, header, body, discard } = await this.queue
        .run(url.host, { caller, signal }, () => network.send(url, init))
        .catch((error: unknown) => this.#fail(error));
      const headers = { get: (name: string) => header(name).join(', ') || null };
      const location = REDIRECTS.has(status) ? headers.get('location') : null;
      if (location === null) {
        const opened = { status, headers, url, body };
        if (status === 206 && !hop.headers.range && !isWholeRange(headers.get('content-range'))) {
          discard();
          throw new OutboundError('format', `${this.service} sent only a part of its answer.`);
        }
        if (accept(status)) return opened;
        throw statusFailure(this.service, await this.#errorReply(opened));
      }
      discard();
      let next = nextHop(hop, status, location, this.#secrets);
      if (redirect === false) next = 'elsewhere, which is not followed';
      if (followed === MAX_REDIRECTS) next = `more than ${MAX_REDIRECTS} times`;
      if (typeof next === 'string') {
        throw new OutboundError('redirect', `${this.service} redirects ${next}.`);
      }
      if (redirect) await untilAborted(Promise.resolve(redirect(next.url, signal)), signal);
      await cookies.store(url, header('set-cookie'));
      hop = next;
    }
  }

  async #errorReply(opened: Opened) {
    let bytes = Buffer.alloc(0);
    try {
      for await (const chunk of this.chunks(opened)) {
        bytes = Buffer.concat([bytes, chunk]);
        if (bytes.length >= MAX_ERROR_BYTES) break;
      }
    } catch {
      // The status says more than the broken body does.
      this.options.signal?.throwIfAborted();
    }
    // Services quote the key that they refuse.
    let text = bytes.toString();
    for (const secret of this.#secrets) text = text.replaceAll(secret, '[redacted]');
    return new BufferedReply(this.service, opened, Buffer.from(text).subarray(0, MAX_ERROR_BYTES));
  }

  #fail(error: unknown): never {
    this.#deadline.signal.throwIfAborted();
    throw networkFailure(this.service, error);
  }
}

function isWholeRange(contentRange: string | null) {
  const [, last, size] = /^bytes 0-(\d+)\/(\d+)$/.exec(contentRange ?? '') ?? [];
  return Number(last) + 1 === Number(size);
}

function retryDelay(error: unknown, made: number): number | undefined {
  if (!(error instanceof OutboundError)) return undefined;
  const backoffMs = 100 * 2 ** made * (1 + Math.random());
  if (!error.reply) return error.reason === 'network' ? backoffMs : undefined;
  const { status, retryAfterMs } = error.reply;
  // A throttle that names no time is usually a quota, and failed requests count against it.
  if (status === 429) return retryAfterMs;
  return TRANSIENT_STATUSES.has(status) ? (retryAfterMs ?? backoffMs) : undefined;
}
