import { isRecord, outlineOf, parseMessage } from '@plugdeck/core/host';
import { UpstreamError } from './transport.ts';

// Parsing, checking and writing cost by the value, so a limit on bytes alone does not bound time.
const BYTES_PER_VALUE = 64;
const MAX_KEYS = 50_000;
const MAX_DEPTH = 500;

/** After a chunk of this many bytes, a reader lets the event loop run. */
export const LARGE_CHUNK = 16_384;

/** The error for a message over the limit. */
export const tooLarge = (maxBytes: number) =>
  new UpstreamError(`sent a message of over ${maxBytes} bytes (limits.resultBytes). Ask for less`);

/** The JSON in a server's message, or `undefined`. It throws if parsing would stall the gateway. */
export function jsonIn(text: string, maxBytes: number): unknown {
  const values = Math.max(Math.floor(maxBytes / BYTES_PER_VALUE), 10_000);
  try {
    return parseMessage(text, { values, keys: MAX_KEYS, depth: MAX_DEPTH }, (exceeded) => {
      const excess = {
        values: `over ${values} values (limits.resultBytes). Ask for less`,
        keys: `an object of over ${MAX_KEYS} keys`,
        depth: `over ${MAX_DEPTH} levels of nesting`,
      };
      return new UpstreamError(`sent a message with ${excess[exceeded]}`);
    });
  } catch (error) {
    if (error instanceof UpstreamError) throw error;
    return undefined;
  }
}

/** Where the JSON object that ends a line begins, or -1. What comes before it is never read. */
function startOfLastObject(line: string) {
  let depth = 0;
  let inString = false;
  for (let at = line.length - 1; at >= 0; at = inString ? line.lastIndexOf('"', at - 1) : at - 1) {
    if (line[at] === '"') {
      if (at === 0) break;
      let before = at - 1;
      while (line[before] === '\\') before--;
      if ((at - before) % 2 === 1) inString = !inString;
    } else if (line[at] === '}') depth++;
    else if (line[at] === '{' && --depth === 0) return at;
  }
  return -1;
}

/** The JSON-RPC message that ends a line of stdout. Noise without a line end may come before it. */
export function messageInLine(line: string, maxBytes: number) {
  const parse = (text: string) => {
    const message = jsonIn(text, maxBytes);
    return isRecord(message) && message.jsonrpc === '2.0' ? message : undefined;
  };
  if (!line.includes('"jsonrpc"')) return { noise: line };
  try {
    const whole = line.startsWith('{') && parse(line);
    if (whole) return { message: whole, noise: '' };
  } catch (error) {
    // Noise can pass a limit too, and must not take the message after it along.
    if (outlineOf(line).isAnswer) throw error;
  }
  const start = startOfLastObject(line);
  const message = start > 0 ? parse(line.slice(start)) : undefined;
  return { message, noise: message ? line.slice(0, start) : line };
}
