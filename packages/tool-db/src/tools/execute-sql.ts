import { type Call, type Deck, ToolError, didYouMean, elicit, perSource } from '@plugdeck/core';
import * as z from 'zod';
import type { WriteRequest } from '../engine.ts';
import type { Source } from '../source.ts';
import { deadlineMs } from '../sources.ts';
import { changesRows } from '../sql/verbs.ts';
import { report } from '../writes/report.ts';
import { refuseUncounted, withoutWhere } from '../writes/safeguards.ts';
import * as argument from './arguments.ts';
import { tool } from './tool.ts';

async function confirm(call: Call, source: Source, request: WriteRequest, unbounded?: string) {
  const { sql, params, dryRun, expectRows } = request;
  const message = [
    `Run ${dryRun ? 'and roll back' : 'and commit'} this on ${source.label}?`,
    unbounded && `This ${unbounded} has no WHERE, so it can reach every row.`,
    expectRows !== undefined && `It is rolled back unless it changes ${expectRows} row(s).`,
    sql,
    params.length > 0 && `Parameters: ${JSON.stringify(params)}`,
  ];
  const question = elicit(message.filter(Boolean).join('\n\n'), z.object({}));
  const { ok } = await call.ask({ ok: question });
  if (ok.action !== 'accept') throw new ToolError('The user did not confirm. Nothing was run.');
}

async function write(call: Call, source: Source, request: WriteRequest) {
  const { dryRun, expectRows } = request;
  const writer = await source.writer(call);
  const statements = await writer.check(request);
  if (expectRows !== undefined) refuseUncounted(statements);
  const unbounded = withoutWhere(statements);
  const mode = dryRun ? 'dry-run' : 'commit';
  const transaction = { mode, statements, expectRows, caps: source.caps } as const;
  // Even when it is rolled back, DDL locks whole tables, and a procedure can do anything.
  const harmless = dryRun && statements.every(({ verb }) => changesRows(verb));
  if (call.can('elicitation') && !harmless) {
    await writer.run({ ...transaction, mode: 'compile' });
    await confirm(call, source, request, unbounded);
  } else if (unbounded && !dryRun && expectRows === undefined) {
    throw new ToolError(
      `Refused: this ${unbounded} has no WHERE, so it can reach every row. Add one or, if that is meant, pass expectRows with the number of rows, which dryRun tells.`,
    );
  }
  return report(transaction, await writer.run(transaction));
}

/** With several sources, one must be named: a write meant for a read-only one must not land here. */
function pickWritable(writable: readonly Source[], name: string | undefined, mustName: boolean) {
  const found = writable.find((source) => (name ? source.name === name : !mustName));
  if (found) return found;
  const names = writable.map((source) => source.name);
  const problem = name
    ? `The source "${name}" is read-only or unknown.${didYouMean(name, names)}`
    : 'Name a source.';
  throw new ToolError(`${problem} These can be written to: ${names.join(', ')}.`);
}

/** Adds `execute_sql`, if any source may be written to. */
export function addExecuteSql(deck: Deck, sources: readonly Source[]): void {
  const writable = sources.filter(({ settings }) => settings.write);
  if (writable.length === 0) return;
  deck.addTool(
    perSource(writable, (allowed) =>
      tool({
        name: 'execute_sql',
        title: 'Change a database',
        description: `Run SQL that changes data or schema, and commit it. Several statements are one transaction: all or nothing. Use query_database to read. If an error says that the write may have taken effect, check before repeating it. Sources: ${argument.labels(allowed)}.`,
        keywords: 'insert update delete write create alter drop',
        markdown: true,
        effect: 'destroy',
        annotations: { idempotentHint: false },
        timeoutMs: deadlineMs(allowed),
        parameters: z.object({
          query: argument.statement.describe('The SQL, without BEGIN or COMMIT'),
          params: argument.params(allowed),
          source: argument.source(allowed, sources.length > 1),
          dryRun: z.boolean().optional().describe('Report what would change, and roll back'),
          expectRows: z
            .int()
            .min(0)
            .optional()
            .describe(
              'Commit only if so many rows change in all. Pass it for UPDATE or DELETE without WHERE',
            ),
        }),
        execute({ query: sql, params = [], source: name, ...options }, call) {
          return write(call, pickWritable(allowed, name, sources.length > 1), {
            sql,
            params,
            ...options,
          });
        },
      }),
    ),
  );
}
