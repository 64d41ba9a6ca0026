import { MAX_COLUMNS } from '../results/collector.ts';

/** Receives what a PostgreSQL server sends. */
export interface Receiver {
  /** How many bytes of a value to pass on. */
  readonly cellBytes: number;
  /**
   * A row, from `start` to `end` of `data`: for each value, its size as an int32 (-1 for NULL) and
   * its first `cellBytes` bytes. `skipped` bytes were left out, and values after `MAX_COLUMNS` may be.
   */
  row(data: Buffer, start: number, end: number, skipped: number): void;
  /** Any other message, cut at `MESSAGE_BYTES`. */
  message(type: string, body: Buffer): void;
}

interface LongRow {
  cellsLeft: number;
  parts: Buffer[];
  skipped: number;
}

// Enough for the description of the widest row. Only an error that quotes a value is longer.
const MESSAGE_BYTES = 256_000;
const DATA_ROW = 0x44;

/**
 * Splits the server's bytes into messages, and skips the excess of long ones as it arrives. The
 * driver's own parser holds each row whole, and a row can be a gigabyte.
 */
export class MessageReader {
  #rest: Buffer = Buffer.alloc(0);
  #skip = 0;
  /** A row that is long enough to hold a value to cut, while it arrives. */
  #long?: LongRow;
  readonly receiver: Receiver;

  constructor(receiver: Receiver) {
    this.receiver = receiver;
  }

  push(chunk: Buffer): void {
    const data = this.#rest.length > 0 ? Buffer.concat([this.#rest, chunk]) : chunk;
    let at = this.#skip;
    while (at < data.length) {
      const next = this.#long ? this.#cell(data, at, this.#long) : this.#message(data, at);
      if (next === at) break;
      at = next;
    }
    this.#skip = Math.max(0, at - data.length);
    this.#rest = data.subarray(at);
  }

  // Both steps return where the next item begins, or `at` if more bytes are needed.

  #cell(data: Buffer, at: number, row: LongRow) {
    const start = at + 4;
    if (start > data.length) return at;
    const length = Math.max(data.readInt32BE(at), 0);
    const kept = row.parts.length < MAX_COLUMNS;
    const end = start + (kept ? Math.min(length, this.receiver.cellBytes) : 0);
    if (end > data.length) return at;
    // A copy, so that the chunk with the rest of the value can be freed.
    if (kept) row.parts.push(Buffer.from(data.subarray(at, end)));
    row.skipped += start + length - end;
    if (--row.cellsLeft === 0) {
      this.#long = undefined;
      const whole = Buffer.concat(row.parts);
      this.receiver.row(whole, 0, whole.length, row.skipped);
    }
    return start + length;
  }

  #message(data: Buffer, at: number) {
    const start = at + 5;
    if (start > data.length) return at;
    const length = data.readUInt32BE(at + 1) - 4;
    const isRow = data[at] === DATA_ROW;
    // A row begins with its number of values, as an int16.
    if (isRow && length - 2 > this.receiver.cellBytes) {
      if (start + 2 > data.length) return at;
      this.#long = { cellsLeft: data.readUInt16BE(start), parts: [], skipped: 0 };
      return start + 2;
    }
    const end = start + Math.min(length, MESSAGE_BYTES);
    if (end > data.length) return at;
    if (isRow) this.receiver.row(data, start + 2, end, 0);
    else this.receiver.message(data.toString('latin1', at, at + 1), data.subarray(start, end));
    return start + length;
  }
}
