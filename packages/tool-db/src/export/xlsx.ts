import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { ToolError } from '@plugdeck/core/worker';
import { type CellValue, writeXlsxStream } from 'hucre';
import { isDecimal, kindOfType } from '../results/column-kind.ts';
import type { ConvertJob } from './formats.ts';
import { fieldNames } from './spool.ts';

const CELL_CHARS = 32_767;
// Excel keeps this many digits of a number, and its dates are right from March 1900.
const DIGITS = 15;
const FIRST_DATE = '1900-03-01';
const DATE = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?$/;

type Value = string | number | boolean | null;

const fitsExcel = (digits: string) => digits.replace(/^[-0.]+|\.0*$|\./g, '').length <= DIGITS;

/** A number or date where Excel holds it exactly, and else the text. */
function toCell(value: Value, kind: ReturnType<typeof kindOfType>): CellValue {
  if (typeof value === 'number')
    return kind === 'float' || Math.abs(value) < 10 ** DIGITS ? value : String(value);
  if (typeof value !== 'string') return value;
  if (kind === 'exact' && isDecimal(value) && fitsExcel(value.replace(/(\.\d*?)0+$/, '$1')))
    return Number(value);
  if (kind === 'date' && DATE.test(value) && value >= FIRST_DATE) {
    const date = new Date(`${value.replace(' ', 'T')}${value.length > 10 ? 'Z' : ''}`);
    // MySQL and SQLite can hold dates such as 30 February.
    if (date.toJSON()?.startsWith(value.slice(0, 10))) return date;
  }
  // Excel would read _x0041_ as an A.
  if (value.length <= CELL_CHARS) return value.replace(/_(?=x[\da-fA-F]{4}_)/g, '_x005F_');
  throw new ToolError(
    `Nothing was exported: Excel holds ${CELL_CHARS} characters in a cell. Use csv.`,
  );
}

/** Writes one sheet, a row at a time. Text is stored as text, so none of it can be a formula. */
export async function writeXlsx({ from, to, columns }: ConvertJob): Promise<void> {
  const fields = fieldNames(columns).map((name, at) => {
    const type = columns[at]?.type ?? '';
    return { name, type, kind: kindOfType(type) };
  });
  async function* rows() {
    for await (const line of createInterface({ input: createReadStream(from) })) {
      if (!line.startsWith('{')) continue;
      const record: Record<string, Value> = JSON.parse(line.replace(/,$/, ''));
      yield fields.map(({ name, kind }) => toCell(record[name] ?? null, kind));
    }
  }
  const sheet = writeXlsxStream(rows(), {
    name: 'Result',
    freezePane: { rows: 1 },
    columns: fields.map(({ name, type, kind }) => ({
      header: name,
      width: Math.min(Math.max(name.length + 2, 20), 60),
      ...(kind === 'date' && { numFmt: type === 'date' ? 'yyyy-mm-dd' : 'yyyy-mm-dd hh:mm:ss' }),
    })),
  });
  await pipeline(sheet, createWriteStream(to));
}
