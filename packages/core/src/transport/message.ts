import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolError,
  ProtocolErrorCode,
  type RequestId,
  specTypeSchemas,
} from '@modelcontextprotocol/server';
import { isExactNumber, parseExactJson, withDoubles } from '../json/exact.ts';
import { shapeOf } from '../json/shape.ts';
import type { Limits } from '../kernel/limits.ts';
import { messageOf } from '../plugin/tool-error.ts';
import { isRecord } from '../validation/json-schema.ts';
import { outlineOf } from './lines.ts';

const { InvalidRequest, ParseError } = ProtocolErrorCode;
const LONGEST_BATCH = 100;
// The SDK copies `_meta` and the arguments key by key, several times over.
const MOST_KEYS = 10_000;
const MEASURES = ['depth', 'values', 'keys'] as const;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A refusal that never reaches the SDK. `id` is the message's, where that could be read. */
export class BadMessage extends ProtocolError {
  readonly id?: RequestId;

  constructor(code: number, message: string, id?: RequestId, data?: unknown) {
    super(code, message, data);
    this.id = id;
  }
}

/** A JSON-RPC error. An unknown id is left out, since no revision's schema allows null. */
export const errorResponse = (
  { code, message, data }: { code: number; message: string; data?: unknown },
  id?: RequestId,
): JSONRPCMessage => ({ jsonrpc: '2.0', id, error: { code, message, data } });

/** The error for a message over `limits.messageBytes`. */
export const tooLarge = ({ messageBytes }: Limits, id?: RequestId) =>
  new BadMessage(
    InvalidRequest,
    `The message is over ${messageBytes} bytes (limits.messageBytes).`,
    id,
  );

/** Whether a message expects an answer. */
export const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest =>
  'method' in message && 'id' in message;

/** Whether an id or progress token is an integer beyond 2^53, which the SDK refuses. */
export const isWideInteger = (id: unknown) =>
  isExactNumber(id)
    ? /^-?\d{16,40}$/.test(id.rawJSON)
    : Number.isInteger(id) && !Number.isSafeInteger(id);

/** An id in a form that `===` and a `Map` can compare. */
export const keyOf = (id: unknown) => (isExactNumber(id) ? BigInt(id.rawJSON) : id);

/** The `keyOf` the request that a message cancels. */
export const cancelledBy = (message: unknown) =>
  isRecord(message) && message.method === 'notifications/cancelled' && isRecord(message.params)
    ? keyOf(message.params.requestId)
    : undefined;

// These hold the sender's own data, whatever its keys are called.
const OPAQUE = /^(?:arguments|structuredContent|_meta|data|input)$/;
// The SDK's schemas need the numbers under these as doubles.
const TYPED =
  /Schema$|^(?:code|progress|total|priority|size|ttl|ttlMs|pollInterval(?:Ms)?|maxTokens|temperature|modelPreferences|metadata|capabilities|inputResponses)$/;

function typeId(holder: unknown, key: string) {
  if (isRecord(holder) && isExactNumber(holder[key]) && !isWideInteger(holder[key]))
    holder[key] = withDoubles(holder[key]);
}

function typeNumbers(holder: unknown): void {
  if (typeof holder !== 'object' || holder === null || isExactNumber(holder)) return;
  for (const key of ['id', 'requestId', 'progressToken']) typeId(holder, key);
  for (const [key, value] of Object.entries(holder)) {
    const isFormAnswer = key === 'content' && 'action' in holder;
    if (key === '_meta') typeId(value, 'progressToken');
    else if (TYPED.test(key) || isFormAnswer) Reflect.set(holder, key, withDoubles(value));
    else if (!OPAQUE.test(key)) typeNumbers(value);
  }
}

/** The most structure that a message may have. */
type Bounds = Record<'depth' | 'values' | 'keys', number>;

/**
 * Parses a client's or an upstream's message. Its data keeps every digit, and the protocol's own
 * numbers become doubles. JSON that would hold up the event loop is refused before it is built.
 */
export function parseMessage(
  text: string,
  bounds: Bounds,
  refusal: (exceeded: keyof Bounds) => Error,
): unknown {
  const shape = shapeOf(text, bounds.values);
  const exceeded = MEASURES.find((measure) => shape[measure] > bounds[measure]);
  if (exceeded) throw refusal(exceeded);
  const message = parseExactJson(text, shape);
  if (shape.inexact) typeNumbers(message);
  return message;
}

/** The JSON in a client's body or line. */
export function parseBody(bytes: Uint8Array, { nesting, values }: Limits): unknown {
  try {
    const text = utf8.decode(bytes);
    return parseMessage(text, { depth: nesting, values, keys: MOST_KEYS }, (exceeded) => {
      const excess = {
        depth: `is nested over ${nesting} levels deep (limits.nesting)`,
        values: `holds over ${values} JSON values (limits.values)`,
        keys: `holds an object with over ${MOST_KEYS} keys`,
      };
      return new BadMessage(InvalidRequest, `The message ${excess[exceeded]}.`, outlineOf(text).id);
    });
  } catch (error) {
    if (error instanceof BadMessage) throw error;
    // The parser's message quotes the input, which may hold a secret.
    const where = /at position \d+|end of JSON input|not valid for encoding utf-8/.exec(
      messageOf(error),
    );
    throw new BadMessage(
      ParseError,
      `Parse error: not valid JSON${where ? ` (${where[0]})` : ''}.`,
    );
  }
}

/** A request with stand-ins for what the SDK would refuse. The client's own are put back later. */
export function withId<Message extends { params?: unknown }>(request: Message, id: unknown) {
  const { params } = request;
  if (!isRecord(params) || !isRecord(params._meta) || !isWideInteger(params._meta.progressToken))
    return { ...request, id };
  return { ...request, id, params: { ...params, _meta: { ...params._meta, progressToken: 0 } } };
}

/** One message, or the batch that 2025-03-26 allows. A wide id stays an `ExactNumber`. */
export type Body = JSONRPCMessage | JSONRPCMessage[];

/** Throws unless a parsed body or line is valid JSON-RPC. */
export function assertMessages(body: unknown): asserts body is Body {
  const flaw = !Array.isArray(body)
    ? flawIn(body)
    : body.length === 0 || body.length > LONGEST_BATCH
      ? `a batch holds 1 to ${LONGEST_BATCH} messages`
      : body.map(flawIn).find(Boolean);
  if (!flaw) return;
  const id = isRecord(body) && 'method' in body ? body.id : undefined;
  const usable = typeof id === 'string' || Number.isInteger(id) || isWideInteger(id);
  const known = usable ? (id as RequestId) : undefined;
  throw new BadMessage(InvalidRequest, `Invalid request: ${flaw}.`, known);
}

function flawIn(message: unknown) {
  if (!isRecord(message)) return 'a message is a JSON object';
  const { JSONRPCRequest, JSONRPCNotification, JSONRPCErrorResponse, JSONRPCResultResponse } =
    specTypeSchemas;
  const answer = 'error' in message ? JSONRPCErrorResponse : JSONRPCResultResponse;
  const call = 'id' in message ? JSONRPCRequest : JSONRPCNotification;
  const schema = 'error' in message || 'result' in message ? answer : call;
  const { id } = message;
  const asSdkSees =
    schema === JSONRPCRequest ? withId(message, isWideInteger(id) ? 0 : id) : message;
  const issue = schema['~standard'].validate(asSdkSees).issues?.[0];
  if (!issue) return undefined;
  const field = issue.path?.map(String).join('.') ?? '';
  // The schema has no words for a choice of types.
  if (/^id$|progressToken$/.test(field)) return `"${field}" must be a string or an integer`;
  return `${field && `"${field}": `}${issue.message.slice(0, 200)}`;
}
