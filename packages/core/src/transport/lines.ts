const NEWLINE = 0x0a;
// Enough of either end of an oversized line to hold its request id.
const EDGE_BYTES = 256;

/** Splits bytes into lines, holding at most `longest` bytes of any. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #bytes = 0;
  #head = '';
  #tail = '';
  private readonly longest: number;
  private readonly onLine: (line: Buffer) => void;
  private readonly onOversized: (head: string, tail: string) => void;

  /** An oversized line is reported when it ends, with only its first and last bytes. */
  constructor(
    longest: number,
    onLine: (line: Buffer) => void,
    onOversized: (head: string, tail: string) => void,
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
    if (bytes > this.longest) this.onOversized(this.#head, this.#tail);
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
