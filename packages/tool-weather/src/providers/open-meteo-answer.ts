import * as z from 'zod';
import { Zone } from '../zone.ts';
import { unusable } from './freshness.ts';
import { type Cell, Row } from './open-meteo-row.ts';

// One check per column: zod's own would copy each of the archive's 250,000 cells.
const isCell = (cell: unknown) =>
  cell === null || typeof cell === 'number' || typeof cell === 'string';
const table = z.record(
  z.string(),
  z.custom<Cell[]>((column) => Array.isArray(column) && column.every(isCell)),
);
const units = z.record(z.string(), z.string()).optional();

/** What the forecast, archive and air-quality hosts answer for one place. */
export const answerSchema = z.object({
  utc_offset_seconds: z.number().min(-86_400).max(86_400),
  timezone: z.string(),
  current: z.record(z.string(), z.custom<Cell>(isCell)).optional(),
  hourly: table.optional(),
  daily: table.optional(),
  current_units: units,
  hourly_units: units,
  daily_units: units,
});

type BlockName = 'current' | 'hourly' | 'daily';

const METRIC: [RegExp, string][] = [
  [/temperature/, '°C'],
  [/^wind_(?:speed|gusts)/, 'km/h'],
  [/^precipitation(?:_sum)?$/, 'mm'],
];
const broken = (why: string) => unusable('Open-Meteo', why);

/** An answer with its times put right. */
export class Answer {
  readonly zone: Zone;
  readonly #offsetMs: number;
  private readonly body: z.output<typeof answerSchema>;

  constructor(body: z.output<typeof answerSchema>) {
    this.body = body;
    this.#offsetMs = body.utc_offset_seconds * 1000;
    this.zone = Zone.named(body.timezone, this.#offsetMs);
  }

  has(name: BlockName): boolean {
    return this.body[name] !== undefined;
  }

  /** The rows of a block, at least one. */
  rows(name: BlockName): [Row, ...Row[]] {
    const columns = this.#columns(name);
    const block = { columns, offsetMs: this.#offsetMs, isHourly: name === 'hourly' };
    const [first, ...rest] = (columns.time ?? []).map((_, index) => new Row(block, index));
    if (!first) throw broken(`no ${name} data`);
    return [first, ...rest];
  }

  #columns(name: BlockName): Record<string, Cell[]> {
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
}
