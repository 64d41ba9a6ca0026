import { type Call, type Handles, ToolError, fenced, structured } from '@plugdeck/core';
import type { Param, Snapshot } from '../engine.ts';
import type { Source } from '../source.ts';
import { isCut } from './cells.ts';
import { SHOWN_WARNINGS } from './collector.ts';
import { planText } from './plan.ts';
import { fitTable } from './table.ts';

/** Rows on a page, unless the caller asks for another number. */
export const PAGE_ROWS = 100;

interface Result {
  snapshot: Snapshot;
  source: Source;
  sql: string;
}

/** What the table view needs beside a page. */
export interface TableFacts {
  offset: number;
  total: number;
  capped: boolean;
  notes: string[];
  /** A query plan, which is shown as text. */
  plan?: string;
}

const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** What the database warned of, and how files were read. */
export function remarksOn({ warnings = [], notes = [] }: Snapshot): string[] {
  const remarks = warnings
    .slice(0, SHOWN_WARNINGS)
    .map((warning) => `The database warned: ${warning.replace(/\.$/, '')}.`);
  if (warnings.length > SHOWN_WARNINGS) remarks.push('It gave more warnings.');
  return [...remarks, ...notes];
}

/** The rows from `offset` that fit one answer, with a note on each thing that was left out. */
export function pageOf(snapshot: Snapshot, offset: number, limit: number) {
  const table = fitTable(snapshot.columns, snapshot.rows, offset, limit);
  if (snapshot.plan) table.markdown = fenced(planText(table.columns, table.rows));
  const notes = remarksOn(snapshot);
  const omitted = snapshot.columns.length - table.columns.length;
  if (omitted > 0) notes.push(`The last ${count(omitted, 'column')} did not fit: select by name.`);
  if (table.rows.some((row) => row.some(isCut))) {
    notes.push('Long values are cut: read the rest with substr().');
  }
  return { ...table, notes };
}

/** Runs read-only queries, and serves each result page by page from memory. */
export class Pages {
  readonly results: Handles<Result>;

  constructor(results: Handles<Result>) {
    this.results = results;
  }

  async first(call: Call, source: Source, sql: string, params: Param[], limit?: number) {
    const snapshot = await source.run(sql, params, call);
    const result = { snapshot, source, sql };
    const keep = () => this.results.put(call, result, snapshot.bytes + sql.length);
    return answer(call, result, 0, limit ?? (snapshot.plan ? Infinity : PAGE_ROWS), keep);
  }

  /** `asked` is what the caller sent beside the cursor, which must not contradict it. */
  next(
    call: Call,
    allowed: readonly Source[],
    cursor: string,
    asked: { source?: string; sql?: string },
    limit = PAGE_ROWS,
  ) {
    const [, handle = '', offset] = /^([\w-]+)\.(\d+)$/.exec(cursor) ?? [];
    const result = this.results.get(call, handle);
    if (!result || Number(offset) >= result.snapshot.rows.length) {
      throw new ToolError('This cursor is unknown or has expired. Run the query again without it.');
    }
    const { source, sql } = asked;
    if (
      !allowed.includes(result.source) ||
      (source && source !== result.source.name) ||
      (sql && sql.trim() !== result.sql.trim())
    ) {
      throw new ToolError('This cursor belongs to another query. Pass one of the two, not both.');
    }
    return answer(call, result, Number(offset), limit, () => handle);
  }
}

function answer(
  call: Call,
  { snapshot, source }: Result,
  offset: number,
  limit: number,
  keep: () => string,
) {
  const { columns, rows, markdown, notes } = pageOf(snapshot, offset, limit);
  const end = offset + rows.length;
  const total = snapshot.rows.length;
  const cursor = end < total ? `${keep()}.${end}` : undefined;
  const extent =
    rows.length === total && !snapshot.capped
      ? `${count(total, 'row')}.`
      : `Rows ${offset + 1}-${end} of ${snapshot.capped ? 'more than ' : ''}${total}.`;
  const remarks = [
    snapshot.capped &&
      `Only the first ${total} were kept (${snapshot.capped === 'rows' ? 'row' : 'size'} cap): narrow the query, or aggregate.`,
    ...notes,
    source.warning,
  ].flatMap((remark) => remark || []);
  const next = cursor ? [`For the next page, pass cursor "${cursor}".`] : [];
  const note = [extent, ...next, ...remarks].join(' ');
  const more = end < total || snapshot.capped !== undefined;
  const result = structured(`${markdown}\n\n${note}`, { columns, rows, more, cursor, note });
  if (!call.can('apps')) return result;
  const plan = snapshot.plan && !cursor ? planText(columns, rows) : undefined;
  const facts: TableFacts = { offset, total, capped: !!snapshot.capped, notes: remarks, plan };
  return { ...result, _meta: { 'plugdeck/table': facts } };
}
