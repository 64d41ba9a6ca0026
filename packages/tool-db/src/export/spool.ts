import { appendFileSync } from 'node:fs';
import { messageOf } from '@plugdeck/core/worker';
import type { Caps, Column, Snapshot, SpoolTarget } from '../engine.ts';
import { uniqueNames } from '../files/names.ts';
import { type Cell, isCut } from '../results/cells.ts';
import { Collector, MAX_COLUMNS } from '../results/collector.ts';
import { isDecimal } from '../results/column-kind.ts';

const CHUNK_CHARS = 65_536;
// A spreadsheet runs text that begins like this as a formula.
const FORMULA = /^[=+\-@\t\r]/;
// Where a spreadsheet splits at semicolons or tabs, a formula could also begin after one.
const NEEDS_QUOTES = /[",;\t\r\n]|^$/;

/** The columns' names as JSON, Parquet and Excel need them: none empty, and no two alike. */
export const fieldNames = (columns: readonly Column[]): string[] =>
  uniqueNames(columns.map(({ name }, at) => name || `column${at + 1}`));

/**
 * Writes rows to a file as they arrive, and keeps none. Writes block, which holds the database back
 * to the disk's pace. The last chunk stays in the snapshot, for whoever asked to append.
 */
class Spool extends Collector {
  readonly #target: SpoolTarget;
  readonly #state: NonNullable<Snapshot['spooled']> = { rest: '', escaped: 0 };
  #keys?: string[];

  constructor(caps: Caps, target: SpoolTarget, onFull?: () => void) {
    super(caps, onFull);
    this.#target = target;
    this.snapshot.spooled = this.#state;
  }

  override begin(columns: Column[]): void {
    super.begin(columns);
    if (this.#keys) return;
    this.#keys = fieldNames(columns).map((name) => `${JSON.stringify(name)}:`);
    const names = columns.map(({ name }) => name);
    this.#state.rest = this.#target.format === 'csv' ? this.#csvLine(names) : '[';
    if (columns.length > MAX_COLUMNS) this.#fail(`it has over ${MAX_COLUMNS} columns`);
  }

  override add(row: Cell[]): boolean {
    if (row.some(isCut)) this.#fail(`a value has over ${this.caps.cellChars} characters`);
    const line = this.#target.format === 'csv' ? this.#csvLine(row) : this.#jsonLine(row);
    if (!this.admit(line.length, 0)) return false;
    this.#state.rest += line;
    if (this.#state.rest.length < CHUNK_CHARS) return true;
    try {
      appendFileSync(this.#target.path, this.#state.rest);
    } catch (error) {
      this.#fail(messageOf(error).replace(/, \w+ '.*/, ''));
    }
    this.#state.rest = '';
    return true;
  }

  /** Rows arrive in a socket's handler, where a throw would reach no one. So this ends like a cap. */
  #fail(problem: string) {
    this.#state.problem ??= problem;
    this.snapshot.bytes = Infinity;
  }

  #jsonLine(row: Cell[]) {
    const fields = row.map((cell, at) => `${this.#keys?.[at]}${JSON.stringify(cell)}`);
    return `${this.snapshot.returned > 0 ? ',' : ''}\n{${fields.join()}}`;
  }

  #csvLine(row: Cell[]) {
    let line = '';
    for (let at = 0; at < row.length; at++) {
      const cell = row[at];
      if (at > 0) line += ',';
      if (typeof cell === 'string') line += this.#csvText(cell);
      else if (typeof cell !== 'object') line += cell;
    }
    return `${line}\n`;
  }

  #csvText(cell: string) {
    let text = cell;
    if (FORMULA.test(text) && !isDecimal(text)) {
      this.#state.escaped++;
      text = `'${text}`;
    }
    return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }
}

/** Where a query's rows go: into memory or, if its caps say so, into a file. */
export const collectorFor = (caps: Caps, onFull?: () => void): Collector =>
  caps.spool ? new Spool(caps, caps.spool, onFull) : new Collector(caps, onFull);
