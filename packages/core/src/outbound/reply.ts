import type * as z from 'zod';
import { OutboundError } from './failure.ts';

/** An answer, before its body. */
export interface ReplyHead {
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  /** Where the redirects ended. */
  readonly url: URL;
}

/** A whole answer. */
export class Reply implements ReplyHead {
  readonly status;
  readonly headers;
  readonly url;
  readonly #service;
  /** Decompressed. */
  readonly bytes: Uint8Array;

  constructor(service: string, head: ReplyHead, bytes: Uint8Array) {
    this.bytes = bytes;
    ({ status: this.status, headers: this.headers, url: this.url } = head);
    this.#service = service;
  }

  /** How long `Retry-After` asks us to wait. */
  get retryAfterMs(): number | undefined {
    const value = this.headers.get('retry-after') ?? '';
    const ms = /^\d+(?:\.\d+)?$/.test(value)
      ? Number(value) * 1000
      : Date.parse(value) - Date.now();
    return Number.isNaN(ms) ? undefined : Math.max(0, ms);
  }

  /** The body as UTF-8. */
  text(): string {
    return new TextDecoder().decode(this.bytes);
  }

  /** The body as JSON that `schema` accepts, or an `OutboundError`. */
  json<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const broken = (how: string) =>
      new OutboundError('format', `${this.#service} sent an answer that ${how}.`);
    const value = this.#parse();
    if (value === undefined) throw broken('is cut off or is not JSON');
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    const path = error.issues[0]?.path.join('.').slice(0, 80);
    throw broken(`has an unexpected form${path ? ` at ${path}` : ''}`);
  }

  /** Like `json`, but `undefined` when the body does not fit. Error bodies often do not. */
  tryJson<Schema extends z.ZodType>(schema: Schema): z.output<Schema> | undefined {
    return schema.safeParse(this.#parse()).data;
  }

  #parse(): unknown {
    try {
      return JSON.parse(this.text());
    } catch {
      return undefined;
    }
  }
}
