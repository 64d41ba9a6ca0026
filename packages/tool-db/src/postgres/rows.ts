import type { Rows } from '../engine.js';
import { type Cell, cutCell, floatCell, integerCell } from '../results/cells.js';

/** The OIDs of the types that are not kept as text. */
const TYPE = { bool: 16, bytea: 17, int8: 20, int2: 21, int4: 23, oid: 26, real: 700, double: 701 };

/** Enough bytes for one character more than `chars`, which shows that a value is cut. */
export const bytesFor = (chars: number): number => (chars + 2) * 3;

/** A value from the server's text, of which `size` bytes were sent. */
function toCell(text: string, oid: number, size: number, chars: number): Cell {
  if (text.length > chars) return cutCell(text, chars, oid === TYPE.bytea ? size / 2 - 1 : size);
  switch (oid) {
    case TYPE.bool:
      return text === 't';
    case TYPE.int2:
    case TYPE.int4:
    case TYPE.int8:
    case TYPE.oid:
      return integerCell(text);
    case TYPE.real:
    case TYPE.double:
      return floatCell(Number(text));
    default:
      return text;
  }
}

/** Rows as the server sent them. Most pages are never asked for, so they are decoded on demand. */
export class WireRows implements Rows {
  #data = Buffer.allocUnsafe(1024);
  #used = 0;
  readonly #starts: number[] = [];

  constructor(
    readonly oids: readonly number[],
    readonly cellChars: number,
  ) {}

  get length(): number {
    return this.#starts.length;
  }

  /** Keeps a copy of a row from `MessageReader`. */
  push(source: Buffer, start: number, end: number): void {
    const used = this.#used + end - start;
    if (used > this.#data.length) {
      const larger = Buffer.allocUnsafe(Math.ceil(used * 1.5));
      this.#data.copy(larger, 0, 0, this.#used);
      this.#data = larger;
    }
    source.copy(this.#data, this.#used, start, end);
    this.#starts.push(this.#used);
    this.#used = used;
  }

  slice(from?: number, to?: number): Cell[][] {
    const cellBytes = bytesFor(this.cellChars);
    return this.#starts.slice(from, to).map((start) => {
      let at = start;
      return this.oids.map((oid) => {
        const size = this.#data.readInt32BE(at);
        at += 4;
        if (size < 0) return null;
        const text = this.#data.toString('utf8', at, (at += Math.min(size, cellBytes)));
        return toCell(text, oid, size, this.cellChars);
      });
    });
  }
}
