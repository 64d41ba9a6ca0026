import type { DuckDBConnection } from '@duckdb/node-api';
import { messageOf } from '@plugdeck/core/worker';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { type CellValue, type Sheet, dateToSerial, read } from 'hucre';
import { gridColumns, tableInGrid } from './grid.ts';
import type { Reader } from './staged.ts';

const DAY_SECONDS = 86_400;
const LONG_INTEGER = /<c((?: (?:[rs]="\w+"))*)(?: t="n")?((?: s="\d+")?)>(?=<v>-?\d{16,}<)/g;

const isRounded = (value: CellValue) => Number.isInteger(value) && !Number.isSafeInteger(value);

/** The reader makes a float of every number, so longer integers are marked as text for it. */
function keepLongIntegers(bytes: Uint8Array) {
  const parts = Object.entries(unzipSync(bytes)).map(([name, part]) => [
    name,
    name.endsWith('.xml')
      ? strToU8(strFromU8(part).replace(LONG_INTEGER, '<c$1$2 t="str">'))
      : part,
  ]);
  return zipSync(Object.fromEntries(parts), { level: 0 });
}

/** The reader fails at a tab that holds only a chart, and names it. */
async function readSheets(bytes: Uint8Array, charts: string[] = []): Promise<Sheet[]> {
  try {
    const sheets = ({ name }: { name: string }) => !charts.includes(name);
    return (await read(bytes, { readStyles: true, sheets })).sheets;
  } catch (error) {
    const chart = /missing worksheet file for sheet "(.*)"/.exec(messageOf(error))?.[1];
    if (chart === undefined || charts.includes(chart)) throw error;
    return readSheets(bytes, [...charts, chart]);
  }
}

async function sheetsOf(bytes: Buffer) {
  const sheets = await readSheets(bytes);
  const rounded = sheets.some(({ rows }) => rows.some((row) => row.some(isRounded)));
  const zipped = bytes.toString('latin1', 0, 2) === 'PK';
  return rounded && zipped ? readSheets(keepLongIntegers(bytes)) : sheets;
}

function dateText(date: Date, format: string) {
  const code = format.replace(/"[^"]*"|\[(?![hms]+\])[^\]]*\]/gi, '');
  const year = date.getUTCFullYear();
  if (
    date.toISOString().startsWith('1899-12-3') ||
    (year < 1905 && /[hs]/i.test(code) && !/[dy]/i.test(code))
  ) {
    // A time of day, or a duration that may pass 24 hours. Old Mac workbooks count from 1904.
    const seconds = Math.round(dateToSerial(date, year === 1904) * DAY_SECONDS);
    const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
    return parts.map((part) => String(part).padStart(2, '0')).join(':');
  }
  return date.toISOString().replace(/(?:T00:00:00)?\.000Z|Z/, '');
}

function cellText(value: CellValue, format = '') {
  if (value instanceof Date) return dateText(value, format);
  if (typeof value !== 'number')
    return String(value ?? '')
      .trim()
      .normalize();
  // A postcode is often a number with the format 00000.
  if (Number.isInteger(value)) {
    return String(value).padStart(value >= 0 && /^0+$/.test(format) ? format.length : 0, '0');
  }
  // As Excel shows it: 0.3, where the file holds 0.30000000000000004.
  return String(Number(value.toPrecision(15)));
}

/** A label that is merged down over several rows belongs to each. An amount must count only once. */
function fillMerged({ rows, merges = [] }: Sheet) {
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const label = rows[startRow]?.[startCol] ?? null;
    if (typeof label === 'number' || startCol !== endCol) continue;
    for (const row of rows.slice(startRow + 1, endRow + 1)) row[startCol] = label;
  }
}

async function loadGrid(db: DuckDBConnection, { rows, cells }: Sheet, columns: string[]) {
  await db.run(`CREATE OR REPLACE TABLE grid (${columns.map((name) => `${name} VARCHAR`).join()})`);
  const appender = await db.createAppender('grid');
  for (const [at, row] of rows.entries()) {
    for (const column of columns.keys()) {
      const text = cellText(row[column] ?? null, cells?.get(`${at},${column}`)?.style?.numFmt);
      if (text) appender.appendVarchar(text.toWellFormed());
      else appender.appendNull();
    }
    appender.endRow();
  }
  appender.closeSync();
}

function notesOn({ cells, hidden, veryHidden }: Sheet) {
  const all = [...(cells?.values() ?? [])];
  const pending = all.filter(({ formula, value }) => formula !== undefined && value === null);
  return [
    (hidden || veryHidden) && 'the sheet is hidden',
    pending.length > 0 &&
      `${pending.length} formula(s) have no saved result, and are NULL: open the workbook and save it`,
  ].filter((note) => typeof note === 'string');
}

/** Excel and OpenDocument workbooks: a table for each sheet that has values. */
export const readWorkbook: Reader = async function* (bytes, db) {
  for (const sheet of await sheetsOf(bytes)) {
    fillMerged(sheet);
    const lastFilled = (row: CellValue[]) => row.findLastIndex((value) => (value ?? '') !== '');
    const width = sheet.rows.reduce((most, row) => Math.max(most, lastFilled(row) + 1), 1);
    const columns = gridColumns(width);
    await loadGrid(db, sheet, columns);
    const table = await tableInGrid(db, columns, { decimalPoint: true });
    if (table) yield { ...table, part: sheet.name, notes: [...notesOn(sheet), ...table.notes] };
  }
};
