/** A zod schema. Only its shape is named, so that one from any copy of zod fits. */
export interface BodySchema<Value> {
  safeParse(
    value: unknown,
  ):
    | { success: true; data: Value }
    | { success: false; error: { issues: readonly { path: readonly PropertyKey[] }[] } };
}

/** An answer, before its body. */
export interface ReplyHead {
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  /** Where the redirects ended. */
  readonly url: URL;
}

/** A whole answer. */
export interface Reply extends ReplyHead {
  /** Decompressed. */
  readonly bytes: Uint8Array;
  /** How long `Retry-After` asks us to wait. */
  readonly retryAfterMs: number | undefined;
  /** The body as UTF-8. */
  text(): string;
  /** The body as JSON that `schema` accepts, or an `OutboundError`. */
  json<Value>(schema: BodySchema<Value>): Value;
  /** Like `json`, but `undefined` when the body does not fit. Error bodies often do not. */
  tryJson<Value>(schema: BodySchema<Value>): Value | undefined;
}
