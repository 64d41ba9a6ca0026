import type { RequestId } from '@modelcontextprotocol/server';
import { parseExactJson } from '../json/exact.ts';

const NEWLINE = 0x0a;
// Enough of either end of a message to hold its id.
const EDGE_BYTES = 256;

// SDKs write the id before or after the one large member, with only short strings beside it.
const SHORT = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID = String.raw`\s*"id"\s*:\s*(-?[1-9]\d*|0|"[\w.:-]*")\s*`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:${SHORT},)*${ID},`);
const TRAILING_ID = new RegExp(String.raw`,${ID}(?:,${SHORT})*\}\s*$`);

/** What is known of a message that is too large to parse. */
export interface Outline {
  id?: RequestId;
  isAnswer: boolean;
}

/** Reads a message's id from its first and last characters alone. */
export function outlineOf(start: string, end = start): Outline {
  const head = start.slice(0, EDGE_BYTES);
  const id = (LEADING_ID.exec(head) ?? TRAILING_ID.exec(end.slice(-EDGE_BYTES)))?.[1];
  return {
    id: id === undefined ? undefined : (parseExactJson(id) as RequestId),
    isAnswer: /^\s*\{[^{]*"(?:result|error)"/.test(head),
  };
}

/** Splits bytes into lines, holding at most `longest` bytes of any. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #bytes = 0;
  #head = '';
  #tail = '';
  private readonly longest: number;
  private readonly onLine: (line: Buffer) => void;
  private readonly onOversized: (outline: Outline) => void;

  /** An oversized line is skipped, and reported when it ends. */
  constructor(
    longest: number,
    onLine: (line: Buffer) => void,
    onOversized: (outline: Outline) => void,
  ) {
    this.longest = longest;
    this.onLine = onLine;
    this.onOversized = onOversized;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      this.#keep(chunk.subarray(start, end));
      this.end();
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** Ends the current line. */
  end(): void {
    const [parts, bytes] = [this.#parts, this.#bytes];
    this.#parts = [];
    this.#bytes = 0;
    if (bytes > this.longest) this.onOversized(outlineOf(this.#head, this.#tail));
    else if (bytes > 0)
      this.onLine(parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts));
  }

  #keep(part: Buffer) {
    const fitted = this.#bytes <= this.longest;
    this.#bytes += part.length;
    if (!fitted) {
      this.#tail = (this.#tail + part.subarray(-EDGE_BYTES).toString('latin1')).slice(-EDGE_BYTES);
      return;
    }
    this.#parts.push(part);
    if (this.#bytes <= this.longest) return;
    const line = Buffer.concat(this.#parts.splice(0));
    this.#head = line.toString('latin1', 0, EDGE_BYTES);
    this.#tail = line.subarray(-EDGE_BYTES).toString('latin1');
  }
}
