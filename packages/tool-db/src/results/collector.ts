import type { Column, Snapshot } from '../engine.js';
import { type Cell, isCut } from './cells.js';

/** How much of a result is kept. */
export interface Caps {
  rows: number;
  bytes: number;
  cellChars: number;
}

// A cut value takes little room, but the database still has to send all of it.
const CUT_BYTES = 64_000_000;
const CELL_OVERHEAD = 16;

/** Gathers rows into a snapshot until a cap is reached, and drops the rest. */
export class Collector {
  readonly snapshot: Snapshot = { columns: [], rows: [], returned: 0, bytes: 0 };
  #cutBytes = 0;

  /** `onFull` is called once, for the first row that is dropped. */
  constructor(
    readonly caps: Caps,
    readonly onFull?: () => void,
  ) {}

  begin(columns: Column[]): void {
    this.snapshot.columns = columns;
  }

  /** Returns whether the row was kept. */
  add(row: Cell[]): boolean {
    const { snapshot, caps } = this;
    snapshot.returned++;
    if (snapshot.capped) return false;
    const tooMany = snapshot.rows.length >= caps.rows;
    if (tooMany || snapshot.bytes >= caps.bytes || this.#cutBytes >= CUT_BYTES) {
      snapshot.capped = tooMany ? 'rows' : 'bytes';
      this.onFull?.();
      return false;
    }
    snapshot.rows.push(row);
    snapshot.bytes += row.length * CELL_OVERHEAD;
    for (const cell of row) {
      if (typeof cell === 'string') snapshot.bytes += cell.length;
      else if (isCut(cell)) {
        snapshot.bytes += cell.cut.length;
        this.#cutBytes += cell.bytes;
      }
    }
    return true;
  }
}
