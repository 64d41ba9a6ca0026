import type { Rows } from '../engine.ts';
import { type Cell, cutCell, floatCell, integerCell } from '../results/cells.ts';

/** The OIDs of the types that are not kept as text. */
const TYPE = { bool: 16, bytea: 17, int8: 20, int2: 21, int4: 23, oid: 26, real: 700, double: 701 };

const NOT_ASCII = /[\x80-\xff]/;

/** Enough bytes for one character more than `chars`, which shows that a value is cut. */
export const bytesFor = (chars: number): number => (chars + 2) * 3;

/** A value from the start of the `size` bytes that the server sent. */
function toCell(bytes: string, oid: number, size: number, chars: number): Cell {
  switch (oid) {
    case TYPE.bool:
      return bytes === 't';
    case TYPE.int2:
    case TYPE.int4:
    case TYPE.int8:
    case TYPE.oid:
      return integerCell(bytes);
    case TYPE.real:
    case TYPE.double:
      return floatCell(Number(bytes));
    default: {
      const text = NOT_ASCII.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes;
      if (text.length <= chars) return text;
      return cutCell(text, chars, oid === TYPE.bytea ? size / 2 - 1 : size);
    }
  }
}

const int32At = (bytes: string, at: number) =>
  (bytes.charCodeAt(at) << 24) |
  (bytes.charCodeAt(at + 1) << 16) |
  (bytes.charCodeAt(at + 2) << 8) |
  bytes.charCodeAt(at + 3);

/** Rows as the server sent them. Most pages are never asked for, so they are decoded on demand. */
export class WireRows implements Rows {
  // One character for each byte: slicing a string costs far less than decoding a part of a buffer.
  readonly #rows: string[] = [];
  readonly oids: readonly number[];
  readonly cellChars: number;

  constructor(oids: readonly number[], cellChars: number) {
    this.oids = oids;
    this.cellChars = cellChars;
  }

  get length(): number {
    return this.#rows.length;
  }

  /** Keeps a copy of a row from `MessageReader`. */
  push(source: Buffer, start: number, end: number): void {
    this.#rows.push(source.toString('latin1', start, end));
  }

  at(index: number): Cell[] | undefined {
    const row = this.#rows[index];
    return row === undefined ? undefined : this.decode(row);
  }

  /** The values of a row that is given with one character for each byte. */
  decode(row: string): Cell[] {
    const cellBytes = bytesFor(this.cellChars);
    let at = 0;
    return this.oids.map((oid) => {
      const size = int32At(row, at);
      at += 4;
      if (size < 0) return null;
      return toCell(row.slice(at, (at += Math.min(size, cellBytes))), oid, size, this.cellChars);
    });
  }
}
