import { MAX_SERIES } from '@plugdeck/charts';
import { ToolError } from '@plugdeck/core';
import type { Snapshot } from '../engine.ts';
import { type Cell, isCut } from '../results/cells.ts';
import { isDecimal, kindOfType } from '../results/column-kind.ts';

export type ChartType = 'line' | 'bar' | 'scatter';

/** The rows that a chart may have. */
export const MAX_ROWS = 5000;
const MAX_VALUES = 10_000;
const MAX_CATEGORIES = 200;

/** A value of a result, with a long one cut. */
export type Value = string | number | boolean | null;

/** A result as a chart draws it. Values are as `query_database` gives them: a decimal is a string. */
export interface ChartData {
  x: { name: string; kind: 'number' | 'time' | 'category'; values: Value[] };
  series: { name: string; values: (string | number | null)[] }[];
}

const TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+]\d\d(?::\d\d)?)?)?$/;
const NOT_FINITE: unknown[] = ['NaN', 'Infinity', '-Infinity'];

/** A date or time as a Unix time in ms, or NaN. One without an offset counts as UTC. */
export function timeOf(value: Value): number {
  const [, date, time = '00:00', zone = 'Z'] = TIME.exec(String(value)) ?? [];
  return date ? Date.parse(`${date}T${time}${zone.length === 3 ? `${zone}:00` : zone}`) : NaN;
}

const isNumber = (value: Value): value is number | string =>
  typeof value === 'number' ||
  (typeof value === 'string' && isDecimal(value) && Number.isFinite(Number(value)));

const valueOf = (cell: Cell = null): Value => (isCut(cell) ? `${cell.cut}…` : cell);

function kindOfX(values: Value[], columnType: string, type: ChartType): ChartData['x']['kind'] {
  const known = values.filter((value) => value !== null);
  if (type === 'bar' || known.length === 0) return 'category';
  if (known.every((value) => !Number.isNaN(timeOf(value)))) return 'time';
  // Digits in a column of text are codes.
  const numeric = kindOfType(columnType) !== 'text';
  return known.every((value) => (numeric ? isNumber(value) : typeof value === 'number'))
    ? 'number'
    : 'category';
}

function checkSize({ columns, rows, capped }: Snapshot) {
  const series = columns.length - 1;
  if (series < 1 || series > MAX_SERIES) {
    throw new ToolError(
      `Select a column for x, then 1 to ${MAX_SERIES} columns of numbers. This has ${columns.length} in all.`,
    );
  }
  if (rows.length === 0)
    throw new ToolError('The query gave no rows, so there is nothing to draw.');
  if (capped || rows.length * series > MAX_VALUES) {
    const most = Math.min(MAX_ROWS, Math.floor(MAX_VALUES / series));
    throw new ToolError(
      `The result has more than the ${most} rows that this chart can show, and is not drawn in part. Aggregate it, such as by month, or narrow it.`,
    );
  }
}

/** All of a result as x and series, with a note on each value that has no place in the picture. */
export function chartData(snapshot: Snapshot, type: ChartType): ChartData & { notes: string[] } {
  checkSize(snapshot);
  const [{ name: xName, type: xType } = { name: '', type: '' }, ...others] = snapshot.columns;
  const all = Array.from({ length: snapshot.rows.length }, (_, at) => snapshot.rows.at(at) ?? []);
  const xOf = (row: Cell[]) => valueOf(row[0]);
  const kind = kindOfX(all.map(xOf), xType, type);
  if (kind === 'category' && all.length > MAX_CATEGORIES) {
    throw new ToolError(
      `${all.length} rows are too many to tell apart: bars, or an x of text, can show ${MAX_CATEGORIES}. Aggregate, or draw a line over dates or numbers.`,
    );
  }

  const notes: string[] = [];
  const rows = kind === 'category' ? all : all.filter((row) => xOf(row) !== null);
  if (rows.length < all.length)
    notes.push(`${all.length - rows.length} row(s) are left out, as their ${xName} is NULL.`);
  if (kind !== 'category') {
    const place = kind === 'time' ? timeOf : Number;
    rows.sort((a, b) => place(xOf(a)) - place(xOf(b)));
  }
  const x = { name: xName, kind, values: rows.map(xOf) };
  if (type !== 'scatter' && new Set(x.values).size < rows.length) {
    notes.push(`Values of ${xName} repeat, and each row is drawn: group by it to combine them.`);
  }

  const series = others.map(({ name }, at) => {
    const values = rows.map((row) => {
      const value = valueOf(row[at + 1]);
      if (isNumber(value)) return value;
      if (value === null || NOT_FINITE.includes(value)) return null;
      throw new ToolError(
        `The column ${name} holds ${JSON.stringify(value).slice(0, 60)}, which is not a number. Every column after the first is a series: to compare groups, give each a column.`,
      );
    });
    const gaps = values.filter((value) => value === null).length;
    if (gaps > 0) notes.push(`${name} has ${gaps} gap(s), where it is NULL or not finite.`);
    return { name, values };
  });
  if (series.every(({ values }) => values.every((value) => value === null))) {
    throw new ToolError('Every value is NULL, so there is nothing to draw.');
  }
  return { x, series, notes };
}
