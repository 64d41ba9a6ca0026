import * as z from 'zod';
import type { Reading } from '../model.js';
import { HOUR, Zone, utcDate } from '../zone.js';
import { unusable } from './freshness.js';

// One check per column: zod's own would copy each of the archive's 250,000 cells.
const isCell = (cell: unknown) =>
  cell === null || typeof cell === 'number' || typeof cell === 'string';
type Cell = number | string | null;
const columns = z.record(
  z.string(),
  z.custom<Cell[]>((column) => Array.isArray(column) && column.every(isCell)),
);
const units = z.record(z.string(), z.string()).optional();

/** What the forecast, archive and air-quality hosts answer for one place. */
export const answerSchema = z.object({
  utc_offset_seconds: z.number().min(-86_400).max(86_400),
  timezone: z.string(),
  current: z.record(z.string(), z.custom<Cell>(isCell)).optional(),
  hourly: columns.optional(),
  daily: columns.optional(),
  current_units: units,
  hourly_units: units,
  daily_units: units,
});

/** One instant or day of a block. */
export interface Row {
  /** Unix time in ms. */
  at: number;
  /** Of a daily row. */
  date: () => string;
  number(variable: string): Reading;
  instant(variable: string): number | null;
}

type Block = 'current' | 'hourly' | 'daily';

const METRIC: [RegExp, string][] = [
  [/temperature/, '°C'],
  [/^wind_(?:speed|gusts)/, 'km/h'],
  [/^precipitation(?:_sum)?$/, 'mm'],
];
const parseLabel = (label: string) =>
  /^\d{4}-\d\d-\d\d/.test(label) ? Date.parse(label.length > 10 ? `${label}Z` : label) : NaN;
const broken = (why: string) => unusable('Open-Meteo', why);

/** An answer with its times put right. */
export class Answer {
  readonly zone: Zone;
  readonly #offsetMs: number;

  constructor(private readonly body: z.output<typeof answerSchema>) {
    this.#offsetMs = body.utc_offset_seconds * 1000;
    this.zone = Zone.named(body.timezone, this.#offsetMs);
  }

  has(name: Block): boolean {
    return this.body[name] !== undefined;
  }

  /** The rows of a block, at least one. A variable that the block lacks reads as missing. */
  rows(name: Block): [Row, ...Row[]] {
    const block = this.#block(name);
    const [first, ...rest] = (block.time ?? []).map((time, index): Row => {
      const labelled = this.#instant(time);
      // In a zone such as India's, hourly values are for whole UTC hours but labelled :00 locally.
      const shift = name === 'hourly' && labelled % HOUR !== 0 ? this.#offsetMs % HOUR : 0;
      return {
        at: labelled + shift,
        date: () => (typeof time === 'string' ? time : utcDate(labelled + this.#offsetMs)),
        number(variable) {
          const cell = block[variable]?.[index] ?? null;
          if (typeof cell === 'string') throw broken(`text in place of ${variable}`);
          return cell;
        },
        instant: (variable) => {
          const cell = block[variable]?.[index] ?? null;
          return cell === null ? null : this.#instant(cell);
        },
      };
    });
    if (!first) throw broken(`no ${name} data`);
    return [first, ...rest];
  }

  #block(name: Block): Record<string, Cell[]> {
    for (const [variable, unit] of Object.entries(this.body[`${name}_units`] ?? {})) {
      const expected = METRIC.find(([pattern]) => pattern.test(variable))?.[1] ?? unit;
      // "undefined" marks a variable that the host does not serve; its values are all null.
      if (unit !== expected && unit !== 'undefined')
        throw broken(`${variable} in another unit than ${expected}`);
    }
    if (name === 'current') {
      const cells = Object.entries(this.body.current ?? {});
      return Object.fromEntries(cells.map(([variable, cell]) => [variable, [cell]]));
    }
    const block = this.body[name] ?? {};
    if (Object.values(block).some((column) => column.length !== block.time?.length)) {
      throw broken(`${name} columns of unequal length`);
    }
    return block;
  }

  // Every label uses the offset in force today, also those beyond a clock change.
  #instant(cell: Cell): number {
    const at = typeof cell === 'number' ? cell * 1000 : parseLabel(cell ?? '') - this.#offsetMs;
    if (!(Math.abs(at) < 1e13)) throw broken('a time that cannot be read');
    return at;
  }
}
