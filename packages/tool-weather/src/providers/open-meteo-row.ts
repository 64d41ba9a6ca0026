import type { Reading } from '../model.ts';
import { HOUR, utcDate } from '../zone.ts';
import { unusable } from './freshness.ts';

/** One value of an answer. */
export type Cell = number | string | null;

/** Parallel columns, and how to read their times. */
export interface Block {
  columns: Record<string, Cell[]>;
  offsetMs: number;
  isHourly: boolean;
}

const parseLabel = (label: string) =>
  /^\d{4}-\d\d-\d\d/.test(label) ? Date.parse(label.length > 10 ? `${label}Z` : label) : NaN;

/** One instant or day of a block. A variable that the block lacks reads as missing. */
export class Row {
  private readonly block: Block;
  private readonly index: number;

  constructor(block: Block, index: number) {
    this.block = block;
    this.index = index;
  }

  /** Unix time in ms. */
  get at(): number {
    const { offsetMs, isHourly } = this.block;
    const labelled = this.#toInstant(this.#cell('time'));
    // In a zone such as India's, hourly values are for whole UTC hours but labelled :00 locally.
    return isHourly && labelled % HOUR !== 0 ? labelled + (offsetMs % HOUR) : labelled;
  }

  /** Of a daily row. */
  get date(): string {
    const time = this.#cell('time');
    if (typeof time === 'string' && /^\d{4}-\d\d-\d\d$/.test(time)) return time;
    return utcDate(this.at + this.block.offsetMs);
  }

  number(variable: string): Reading {
    const cell = this.#cell(variable);
    if (typeof cell === 'string') throw unusable('Open-Meteo', `text in place of ${variable}`);
    return cell;
  }

  instant(variable: string): number | null {
    const cell = this.#cell(variable);
    return cell === null ? null : this.#toInstant(cell);
  }

  #cell(variable: string): Cell {
    return this.block.columns[variable]?.[this.index] ?? null;
  }

  // Every label uses the offset in force today, also those beyond a clock change.
  #toInstant(cell: Cell): number {
    const at =
      typeof cell === 'number' ? cell * 1000 : parseLabel(cell ?? '') - this.block.offsetMs;
    if (!(Math.abs(at) < 1e13)) throw unusable('Open-Meteo', 'a time that cannot be read');
    return at;
  }
}
