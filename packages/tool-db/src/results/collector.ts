import type { Caps, Column, Rows, Snapshot } from '../engine.ts';
import { type Cell, isCut } from './cells.ts';

/** No answer shows more columns, so an engine need not keep their values. */
export const MAX_COLUMNS = 250;

/** How many of the database's warnings an answer repeats. */
export const SHOWN_WARNINGS = 3;
const WARNING_CHARS = 300;

// A cut value takes little room, but the database still has to send all of it.
const CUT_BYTES = 64_000_000;
const CELL_OVERHEAD = 32;

/** Gathers rows into a snapshot until a cap is reached, and drops the rest. */
export class Collector {
  readonly #rows: Cell[][] = [];
  readonly snapshot: Snapshot = { columns: [], rows: this.#rows, returned: 0, bytes: 0 };
  #cutBytes = 0;
  readonly caps: Caps;
  readonly onFull?: () => void;

  /** `onFull` is called once, for the first row that is dropped. */
  constructor(caps: Caps, onFull?: () => void) {
    this.caps = caps;
    this.onFull = onFull;
  }

  /** An engine that stores `rows` in its own way calls `admit` instead of `add`. */
  begin(columns: Column[], rows: Rows = this.#rows): void {
    Object.assign(this.snapshot, { columns, rows });
  }

  /** Counts a row that takes `bytes` after `cutBytes` were cut, and says whether to keep it. */
  admit(bytes: number, cutBytes: number): boolean {
    const { snapshot, caps } = this;
    snapshot.returned++;
    if (snapshot.capped) return false;
    const tooMany = snapshot.returned > caps.rows;
    if (tooMany || snapshot.bytes >= caps.bytes || this.#cutBytes >= CUT_BYTES) {
      snapshot.capped = tooMany ? 'rows' : 'bytes';
      this.onFull?.();
      return false;
    }
    snapshot.bytes += bytes;
    this.#cutBytes += cutBytes;
    return true;
  }

  /** Notes what the database warned of. One more than is shown is kept, to tell that there are more. */
  warn(message: string): void {
    const warnings = (this.snapshot.warnings ??= []);
    if (warnings.length <= SHOWN_WARNINGS) warnings.push(message.slice(0, WARNING_CHARS));
  }

  /** Returns whether the row was kept. */
  add(row: Cell[]): boolean {
    let bytes = row.length * CELL_OVERHEAD;
    let cutBytes = 0;
    for (const cell of row) {
      if (typeof cell === 'string') bytes += cell.length;
      else if (isCut(cell)) {
        bytes += cell.cut.length;
        cutBytes += cell.bytes;
      }
    }
    const kept = this.admit(bytes, cutBytes);
    if (kept) this.#rows.push(row);
    return kept;
  }
}
