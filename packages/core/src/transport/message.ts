import {
  type JSONRPCMessage,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  parseJSONRPCMessage,
  specTypeSchemas,
} from '@modelcontextprotocol/server';
import { isExactNumber, parseExactJson, withDoubles } from '../json/exact.ts';
import { shapeOf } from '../json/shape.ts';
import type { Limits } from '../kernel/limits.ts';
import { messageOf } from '../plugin/tool-error.ts';
import { isRecord } from '../validation/json-schema.ts';
import { hasLongNumber, markIds } from './big-integers.ts';

const LONGEST_BATCH = 100;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Input that never reaches the SDK. `id` is the request's, where that could be read. */
export class BadMessage extends ProtocolError {
  readonly id?: RequestId;

  constructor(code: number, message: string, id?: RequestId) {
    super(code, message);
    this.id = id;
  }
}

/** The JSON-RPC answer to bad input. */
export const errorResponse = ({
  code,
  message,
  id,
}: {
  code: number;
  message: string;
  id?: RequestId;
}) => ({
  jsonrpc: '2.0' as const,
  id: id ?? null,
  error: { code, message },
});

/** The error for a message over `limits.messageBytes`. */
export const tooLarge = ({ messageBytes }: Limits, id?: RequestId) =>
  new BadMessage(
    ProtocolErrorCode.InvalidRequest,
    `The message is over ${messageBytes} bytes (limits.messageBytes).`,
    id,
  );

function idOf(value: unknown) {
  const id = isRecord(value) && 'method' in value ? value.id : undefined;
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

function deeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => deeperThan(child, depth - 1));
}

/** The JSON in a body or line. */
export function parseJson(bytes: Uint8Array, { nesting }: Limits): unknown {
  let text: string;
  let value: unknown;
  try {
    value = parseRelayed((text = utf8.decode(bytes)));
  } catch (error) {
    // The parser's message quotes the input, which may hold a secret.
    const where = /at position \d+|end of JSON input|not valid for encoding utf-8/.exec(
      messageOf(error),
    );
    const cause = where ? ` (${where[0]})` : '';
    throw new BadMessage(ProtocolErrorCode.ParseError, `Parse error: not valid JSON${cause}.`);
  }
  if (deeperThan(value, nesting)) {
    const message = `The message is nested over ${nesting} levels deep (limits.nesting).`;
    throw new BadMessage(ProtocolErrorCode.InvalidRequest, message, idOf(value));
  }
  if (hasLongNumber(text)) markIds(value, text);
  return value;
}

// What these hold is the sender's data. What the others hold, the SDK's schemas need as doubles.
const OPAQUE = /^(?:arguments|structuredContent|_meta|data|input)$/;
const TYPED =
  /Schema$|^(?:id|requestId|progressToken|code|progress|total|priority|size|ttl|ttlMs|pollInterval(?:Ms)?|maxTokens|temperature|modelPreferences|metadata|capabilities|inputResponses)$/;

function typeNumbers(holder: unknown): void {
  if (typeof holder !== 'object' || holder === null || isExactNumber(holder)) return;
  for (const [key, value] of Object.entries(holder)) {
    const isFormAnswer = key === 'content' && 'action' in holder;
    if (TYPED.test(key) || isFormAnswer) Reflect.set(holder, key, withDoubles(value));
    else if (!OPAQUE.test(key)) typeNumbers(value);
    else if (key === '_meta' && isRecord(value) && isExactNumber(value.progressToken))
      value.progressToken = withDoubles(value.progressToken);
  }
}

/** Parses a message. Its data keeps every digit, and the protocol's own numbers become doubles. */
export function parseRelayed(text: string, shape = shapeOf(text)): unknown {
  const message = parseExactJson(text, shape);
  if (shape.inexact) typeNumbers(message);
  return message;
}

/** The JSON-RPC messages in a parsed body: one, or the batch that 2025-03-26 allows. */
export function messagesIn(value: unknown): JSONRPCMessage[] {
  const batch: unknown[] = Array.isArray(value) ? value : [value];
  const invalid = (cause: string) =>
    new BadMessage(ProtocolErrorCode.InvalidRequest, `Invalid request: ${cause}.`, idOf(value));
  if (batch.length === 0 || batch.length > LONGEST_BATCH) {
    throw invalid(`a batch holds 1 to ${LONGEST_BATCH} messages`);
  }
  return batch.map((message) => {
    try {
      return parseJSONRPCMessage(message);
    } catch {
      throw invalid(flawIn(message));
    }
  });
}

function flawIn(message: unknown) {
  if (!isRecord(message)) return 'a message is a JSON object';
  const { JSONRPCRequest, JSONRPCNotification, JSONRPCErrorResponse, JSONRPCResultResponse } =
    specTypeSchemas;
  const answer = 'error' in message ? JSONRPCErrorResponse : JSONRPCResultResponse;
  const call = 'id' in message ? JSONRPCRequest : JSONRPCNotification;
  const schema = 'error' in message || 'result' in message ? answer : call;
  const [issue] = schema['~standard'].validate(message).issues ?? [];
  const field = issue?.path?.map(String).join('.') ?? '';
  // The schema has no words for a choice of types.
  if (/^id$|progressToken$/.test(field)) return `"${field}" must be a string or an integer`;
  return `${field && `"${field}": `}${issue?.message.slice(0, 200)}`;
}
