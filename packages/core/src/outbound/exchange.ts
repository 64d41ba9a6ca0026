import { setTimeout as sleep } from 'node:timers/promises';
import { type Deadline, deadline, untilAborted } from './abort.ts';
import { OutboundError, networkFailure, statusFailure } from './failure.ts';
import { type Hop, firstHop, nextHop } from './hops.ts';
import type { openNetwork } from './network.ts';
import type { ClientOptions, RequestOptions } from './options.ts';
import type { HostQueue } from './queue.ts';
import { Reply, type ReplyHead } from './reply.ts';

const MAX_REDIRECTS = 10;
const MAX_ERROR_BYTES = 64_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PASSING_FAULTS = new Set([408, 502, 503, 504]);

/** An accepted answer whose body is still to come. */
export interface Opened extends ReplyHead {
  body: AsyncIterable<Uint8Array> | null;
}

/** One request from start to end: its deadline, attempts and redirects. */
export class Exchange {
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
      const chunks: Uint8Array[] = [];
      for await (const chunk of this.chunks(opened)) chunks.push(chunk);
      return new Reply(this.service, opened, Buffer.concat(chunks));
    }).finally(() => this.end());
  }

  /** Sends the request and hands the answer to `read`; again after a fault that may pass. */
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
    let size = 0;
    try {
      for await (const chunk of body ?? []) {
        if ((size += chunk.length) > maxBytes) {
          const limit = `the limit of ${maxBytes / 1e6} MB`;
          throw new OutboundError('size', `The answer from ${this.service} is over ${limit}.`);
        }
        yield chunk;
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  async #open(): Promise<Opened> {
    const { signal } = this.#deadline;
    const { redirect, accept = (status) => status >= 200 && status < 300 } = this.options;
    const network = await this.network();
    for (let hop = this.#first, followed = 0; ; followed++) {
      const { url, ...init } = hop;
      const { status, headers, body } = await this.queue
        .run(url.host, signal, () => network.send(url, { ...init, signal }))
        .catch((error: unknown) => this.#fail(error));
      const location = REDIRECTS.has(status) ? headers.get('location') : null;
      if (location === null) {
        const opened = { status, headers, url, body };
        if (accept(status)) return opened;
        throw statusFailure(this.service, await this.#errorReply(opened));
      }
      await body?.cancel().catch(() => undefined);
      let next = nextHop(hop, status, location, this.#secrets);
      if (redirect === false) next = 'elsewhere, which is not followed';
      if (followed === MAX_REDIRECTS) next = `more than ${MAX_REDIRECTS} times`;
      if (typeof next === 'string') {
        throw new OutboundError('redirect', `${this.service} redirects ${next}.`);
      }
      if (redirect) await untilAborted(Promise.resolve(redirect(next.url, signal)), signal);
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
    return new Reply(this.service, opened, Buffer.from(text).subarray(0, MAX_ERROR_BYTES));
  }

  #fail(error: unknown): never {
    this.#deadline.signal.throwIfAborted();
    throw networkFailure(this.service, error);
  }
}

function retryDelay(error: unknown, made: number): number | undefined {
  if (!(error instanceof OutboundError)) return undefined;
  const backoffMs = 100 * 2 ** made * (1 + Math.random());
  if (!error.reply) return error.reason === 'network' ? backoffMs : undefined;
  const { status, retryAfterMs } = error.reply;
  // A throttle that names no time is usually a quota, and failed requests count against it.
  if (status === 429) return retryAfterMs;
  return PASSING_FAULTS.has(status) ? (retryAfterMs ?? backoffMs) : undefined;
}
