import type { DuckDBConnection } from '@duckdb/node-api';
import { ToolError } from '@plugdeck/core/worker';
import { textRows } from '../duckdb.ts';
import { literal } from '../names.ts';
import { type Hints, excerpt, typeColumns } from './columns.ts';
import { type GridRow, type Layout, TOTAL, findLayout } from './layout.ts';
import type { StagedTable } from './staged.ts';

const HEAD_ROWS = 60;
const TAIL_ROWS = 30;
const MAX_WIDTH = 2000;

/** Why a row of a CSV file is refused. */
export const TOO_MANY_VALUES =
  'has more values than the header has names. Put quotes around a value that holds the separator.';

/** The columns of the table `grid`, which holds a sheet's cells as text: `c0`, `c1` and so on. */
export function gridColumns(width: number): string[] {
  if (width > MAX_WIDTH) throw new ToolError(`it has over ${MAX_WIDTH} columns.`);
  return Array.from({ length: width }, (_, at) => `c${at}`);
}

/** A separator inside an unquoted value would move the values after it into the wrong columns. */
async function checkFields(db: DuckDBConnection, columns: string[], { header, from, to }: Layout) {
  const named = `(SELECT fields FROM grid WHERE rowid = ${header?.at ?? from})`;
  const [[short, long, exact, spilled, example] = []] = await textRows(
    db,
    `SELECT count(*) FILTER (fields < ${named}), count(*) FILTER (fields > ${named}),
       count(*) FILTER (fields = ${named}), count(*) FILTER (fields > ${named} AND NOT ends_empty),
       arg_max(rowid, fields)
     FROM grid WHERE rowid BETWEEN ${from} AND ${to} AND coalesce(${columns.join()}) IS NOT NULL`,
  );
  // A separator at the end of every row does no harm.
  if (Number(spilled) > 0 || (Number(long) > 0 && Number(exact) > 0)) {
    const row = `SELECT concat_ws(', ', ${columns.join()}) FROM grid WHERE rowid = ${example}`;
    const [[text] = []] = await textRows(db, row);
    throw new ToolError(`the row ${excerpt(text ?? '')} ${TOO_MANY_VALUES}`);
  }
  return Number(short) > 0 ? [`${short} row(s) end early, and have NULL for the rest`] : [];
}

/** A spreadsheet saves a date without its format as a count of days. */
function serialDateNote(name: string, values: readonly string[]) {
  const serials = values.length > 0 && values.every((text) => /^[2-5]\d{4}(?:\.\d+)?$/.test(text));
  return serials && /date|day\b|datum|日期/i.test(name)
    ? "may hold a spreadsheet's day numbers: add them to DATE '1899-12-30'"
    : undefined;
}

/** Finds and types the table in `grid`. `delimited` says that its rows have a count of `fields`. */
export async function tableInGrid(
  db: DuckDBConnection,
  columns: string[],
  hints: Hints & { delimited?: boolean },
): Promise<StagedTable | undefined> {
  const label = `coalesce(${columns.join()})`;
  const rowsWhere = async (rest: string) => {
    const sql = `SELECT rowid, ${columns.join()} FROM grid WHERE ${label} IS NOT NULL ${rest}`;
    return (await textRows(db, sql)).map(([at, ...cells]): GridRow => ({ at: Number(at), cells }));
  };
  const head = await rowsWhere(`LIMIT ${HEAD_ROWS}`);
  if (head.length === 0) return undefined;
  const tail = await rowsWhere(`ORDER BY rowid DESC LIMIT ${TAIL_ROWS}`);
  const layout = findLayout(head, tail.toReversed());
  const { names, from, to, notes } = layout;
  if (hints.delimited) notes.push(...(await checkFields(db, columns, layout)));
  await db.run(
    `DELETE FROM grid WHERE rowid NOT BETWEEN ${from} AND ${to} OR ${label} IS NULL;
     ALTER TABLE grid RENAME TO staged`,
  );

  const isTotal = `regexp_matches(${label}, ${literal(`^${TOTAL}(?: |$)| ${TOTAL}$`)}, 'i')`;
  const [[totals, total, ...counts] = []] = await textRows(
    db,
    `SELECT count(*) FILTER (is_total), min(${label}) FILTER (is_total),
       ${columns.map((column) => `count(${column})`).join()}
     FROM (SELECT *, ${isTotal} AS is_total FROM staged)`,
  );
  if (total) {
    notes.push(
      `${totals} row(s) such as ${excerpt(total)} may be totals: if so, leave them out of sums`,
    );
  }
  const used = columns.filter((_, at) => names[at] || Number(counts[at]) > 0);
  const typed = await typeColumns(db, used, hints);
  return {
    notes,
    columns: [...typed].map(([column, selected]) => {
      const at = columns.indexOf(column);
      const name = names[at] ?? `column${at + 1}`;
      const values = head.flatMap((row) => (row.at >= from && row.cells[at]) || []);
      return { name, sql: selected.sql, note: selected.note ?? serialDateNote(name, values) };
    }),
  };
}
