import { OutboundError } from './failure.ts';
import type { BodySchema, Reply, ReplyHead } from './reply.ts';

/** A `Reply` whose body is in memory. */
export class BufferedReply implements Reply {
  readonly status;
  readonly headers;
  readonly url;
  readonly #service;
  readonly bytes: Uint8Array;

  constructor(service: string, head: ReplyHead, bytes: Uint8Array) {
    this.bytes = bytes;
    ({ status: this.status, headers: this.headers, url: this.url } = head);
    this.#service = service;
  }

  get retryAfterMs(): number | undefined {
    const value = this.headers.get('retry-after') ?? '';
    const ms = /^\d+(?:\.\d+)?$/.test(value)
      ? Number(value) * 1000
      : Date.parse(value) - Date.now();
    return Number.isNaN(ms) ? undefined : Math.max(0, ms);
  }

  text(): string {
    return new TextDecoder().decode(this.bytes);
  }

  json<Value>(schema: BodySchema<Value>): Value {
    const broken = (how: string) =>
      new OutboundError('format', `${this.#service} sent an answer that ${how}.`);
    const value = this.#parse();
    if (value === undefined) throw broken('is cut off or is not JSON');
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const path = parsed.error.issues[0]?.path.join('.').slice(0, 80);
    throw broken(`has an unexpected form${path ? ` at ${path}` : ''}`);
  }

  tryJson<Value>(schema: BodySchema<Value>): Value | undefined {
    const parsed = schema.safeParse(this.#parse());
    return parsed.success ? parsed.data : undefined;
  }

  #parse(): unknown {
    try {
      return JSON.parse(this.text());
    } catch {
      return undefined;
    }
  }
}
