/** Receives what a PostgreSQL server sends. */
export interface Receiver {
  /** How many bytes of a value to pass on. */
  readonly cellBytes: number;
  /** One value of a row: `data` from `start` to `end` is all or the start of its `size` bytes. */
  cell(data: Buffer, start: number, end: number, size: number): void;
  endRow(): void;
  /** Any other message, cut at `MESSAGE_BYTES`. */
  message(type: string, body: Buffer): void;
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
  #cellsLeft = 0;

  constructor(readonly receiver: Receiver) {}

  push(chunk: Buffer): void {
    const data = this.#rest.length > 0 ? Buffer.concat([this.#rest, chunk]) : chunk;
    let at = this.#skip;
    while (at < data.length) {
      const next = this.#cellsLeft > 0 ? this.#cell(data, at) : this.#message(data, at);
      if (next === at) break;
      at = next;
    }
    this.#skip = Math.max(0, at - data.length);
    this.#rest = data.subarray(at);
  }

  // Both steps return where the next item begins, or `at` if more bytes are needed.

  #cell(data: Buffer, at: number) {
    const start = at + 4;
    if (start > data.length) return at;
    // NULL has the size -1.
    const size = data.readInt32BE(at);
    const length = Math.max(size, 0);
    const end = start + Math.min(length, this.receiver.cellBytes);
    if (end > data.length) return at;
    this.receiver.cell(data, start, end, size);
    if (--this.#cellsLeft === 0) this.receiver.endRow();
    return start + length;
  }

  #message(data: Buffer, at: number) {
    const start = at + 5;
    if (start > data.length) return at;
    if (data[at] === DATA_ROW) {
      if (start + 2 > data.length) return at;
      this.#cellsLeft = data.readUInt16BE(start);
      if (this.#cellsLeft === 0) this.receiver.endRow();
      return start + 2;
    }
    const length = data.readUInt32BE(at + 1) - 4;
    const end = start + Math.min(length, MESSAGE_BYTES);
    if (end > data.length) return at;
    this.receiver.message(String.fromCharCode(data.readUInt8(at)), data.subarray(start, end));
    return start + length;
  }
}
