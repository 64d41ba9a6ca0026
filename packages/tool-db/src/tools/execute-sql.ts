import { type Call, type Deck, ToolError, elicit, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Param, Snapshot } from '../engine.ts';
import { PAGE_ROWS, pageOf } from '../results/pages.ts';
import type { Source } from '../source.ts';
import { deadlineMs, pickSource } from '../sources.ts';
import * as argument from './arguments.ts';

async function confirm(call: Call, source: Source, sql: string, params: Param[]) {
  const values = params.length > 0 ? `\n\nParameters: ${JSON.stringify(params)}` : '';
  const message = `Run and commit this on ${source.label}?\n\n${sql}${values}`;
  const { ok } = await call.ask({ ok: elicit(message, z.object({})) });
  if (ok.action !== 'accept') throw new ToolError('The user did not confirm. Nothing was run.');
}

function report(snapshot: Snapshot) {
  const { changed, capped } = snapshot;
  const done = changed === undefined ? 'Committed.' : `Committed. Rows changed: ${changed}.`;
  const { columns, rows, markdown, notes } = pageOf(snapshot, 0, PAGE_ROWS);
  if (capped || rows.length < snapshot.rows.length) {
    notes.push(`Only the first ${rows.length} returned rows are shown.`);
  }
  const note = [done, ...notes].join(' ');
  if (columns.length === 0) return structured(note, { changed, note });
  return structured(`${markdown}\n\n${note}`, { changed, columns, rows, note });
}

/** Adds `execute_sql`, if any source may be written to. */
export function addExecuteSql(deck: Deck, sources: readonly Source[]): void {
  const writable = sources.filter(({ settings }) => settings.write);
  if (writable.length === 0) return;
  deck.addTool({
    name: 'execute_sql',
    title: 'Change a database',
    description: `Run one SQL statement that changes data or schema, and commit it. Use query_database to read. If the outcome is reported as unknown, check it before repeating. Sources: ${argument.labels(writable)}.`,
    effect: 'destroy',
    annotations: { idempotentHint: false },
    timeoutMs: deadlineMs(writable),
    parameters: z.object({
      query: argument.statement.describe('The SQL, without BEGIN or COMMIT'),
      params: argument.params(writable),
      source: argument.source(writable, sources.length > 1),
    }),
    async execute({ query, params = [], source: name }, call) {
      // Among all sources: a write meant for a read-only one must not land in another.
      const source = pickSource(sources, name);
      if (!source.settings.write) throw new ToolError(`The source "${source.name}" is read-only.`);
      if (call.can('elicitation')) await confirm(call, source, query, params);
      return report(await source.run('write', query, params, call.signal));
    },
  });
}
