import { structured } from '@plugdeck/core';
import type { Snapshot, Transaction, WriteResult } from '../engine.ts';
import { PAGE_ROWS, pageOf } from '../results/pages.ts';
import { totalChanged } from './transaction.ts';

const LISTED_COUNTS = 50;

function countNotes({ mode, statements }: Transaction, results: readonly Snapshot[]) {
  const changed = totalChanged(results);
  if (changed === undefined) return [];
  const counts = results.map((result) => result.changed ?? '-').join(', ');
  const each =
    results.length > 1 && results.length <= LISTED_COUNTS ? ` (by statement: ${counts})` : '';
  const notes = [`Rows ${mode === 'commit' ? 'changed' : 'that would change'}: ${changed}${each}.`];
  const updates = results.filter((_, at) => statements[at]?.verb === 'update');
  const same = updates.reduce(
    (sum, { matched, changed: count = 0 }) => sum + (matched ?? count) - count,
    0,
  );
  if (same > 0) notes.push(`Another ${same} matched, but had these values already.`);
  if (updates.some((update) => update.matched === undefined && update.changed)) {
    notes.push(
      'This engine counts every row that an UPDATE matches, even one that had these values.',
    );
  }
  return notes;
}

/** The answer to a write. */
export function report(transaction: Transaction, { results, notes: remarks }: WriteResult) {
  const committed = transaction.mode === 'commit';
  const returning = results.filter(({ columns }) => columns.length > 0);
  const shown = returning.at(-1) ?? { columns: [], rows: [], returned: 0, bytes: 0 };
  const warnings = results.flatMap((result) => result.warnings ?? []);
  const { columns, rows, markdown, notes } = pageOf({ ...shown, warnings }, 0, PAGE_ROWS);
  if (shown.capped || rows.length < shown.rows.length) {
    notes.push(`Only the first ${rows.length} returned rows are shown.`);
  }
  if (returning.length > 1) notes.push('Only the last statement that returns rows is shown.');
  const note = [
    committed ? 'Committed.' : 'Dry run, rolled back.',
    ...countNotes(transaction, results),
    ...remarks,
    ...notes,
  ].join(' ');
  const data = { committed, changed: totalChanged(results), note };
  if (columns.length === 0) return structured(note, data);
  return structured(`${markdown}\n\n${note}`, { ...data, columns, rows });
}
