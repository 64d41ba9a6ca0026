// JSON.parse rounds an integer beyond 2^53, which turns a 64-bit id into another record's. Node 20 has
// no way to read or write a number's own text, so such an integer travels as a marked string.
import { isRecord } from '../validation/json-schema.ts';

// Made for the first such integer, so that until then no message is searched for one.
let mark: { prefix: string; quoted: RegExp } | undefined;

function newMark() {
  const prefix = `integer-${crypto.randomUUID()}:`;
  return { prefix, quoted: new RegExp(`\\\\?"${prefix}(-?\\d+)\\\\?"`, 'g') };
}

/** Whether JSON text may hold an integer that parsing rounds. */
export const hasLongNumber = (json: string) => /\d{16}/.test(json);

const isRounded = (integer: string) => String(Number(integer)) !== integer;

/** JSON text with each integer that would be rounded as a marked string, or `undefined` if it has none. */
function marked(json: string, needsMark = isRounded): string | undefined {
  if (!hasLongNumber(json)) return undefined;
  let out = '';
  let copied = 0;
  const tokens = json.replace(/\\./g, '__').matchAll(/"[^"]*"|-?\d[\d.e+-]*/gi);
  for (const { 0: token, index } of tokens) {
    if (!/^-?\d{16,}$/.test(token) || !needsMark(token)) continue;
    mark ??= newMark();
    out += `${json.slice(copied, index)}"${mark.prefix}${token}"`;
    copied = index + token.length;
  }
  return copied === 0 ? undefined : out + json.slice(copied);
}

/** Whether JSON text may hold marked integers. */
export const anyMarked = () => mark !== undefined;

/** JSON text with its marked integers as numbers again, also in JSON that is quoted inside it. */
export const unmarked = (json: string) => (mark ? json.replace(mark.quoted, '$1') : json);

/** A value as JSON text for a client. */
export const wireJson = (value: unknown, indent?: number) =>
  unmarked(JSON.stringify(value, null, indent));

const isUnsafe = (value: unknown) => Number.isInteger(value) && !Number.isSafeInteger(value);

/** Where a message names a request. */
function idsIn(message: unknown) {
  const params = isRecord(message) ? message.params : undefined;
  const meta = isRecord(params) ? params._meta : undefined;
  return [
    [message, 'id'],
    [params, 'requestId'],
    [meta, 'progressToken'],
  ] as const;
}

/** Marks the 64-bit ids in parsed messages, which the SDK would refuse, and answers must repeat. */
export function markIds(value: unknown, json: string): void {
  const places = (messages: unknown) => [messages].flat().flatMap(idsIn);
  let exact: ReturnType<typeof places> | undefined;
  for (const [at, [holder, key]] of places(value).entries()) {
    if (!isRecord(holder) || !isUnsafe(holder[key])) continue;
    exact ??= places(JSON.parse(marked(json, (integer) => isUnsafe(Number(integer))) ?? json));
    const source = exact[at]?.[0];
    if (isRecord(source)) holder[key] = source[key];
  }
}
