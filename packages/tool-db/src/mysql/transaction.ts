import type { ResultSetHeader } from 'mysql2';
import type { Param, Transaction } from '../engine.ts';
import { SqlError } from '../errors.ts';
import { Collector } from '../results/collector.ts';
import type { Statement } from '../sql/script.ts';
import { hasPair, is } from '../sql/tokens.ts';
import { changesRows } from '../sql/verbs.ts';
import type { OpenTransaction } from '../writes/transaction.ts';
import type { Connection } from './connection.ts';

/** Runs a statement, prepared unless `params` is left out, and gives the server's summary. */
export type Execute = (
  sql: string,
  params: readonly Param[] | undefined,
  into: Collector,
) => Promise<ResultSetHeader | undefined>;

const INCOMPLETE_ROLLBACK = 1196;
const CANNOT_BE_PREPARED = 1295;

function countsOf(
  { verb, tokens }: Statement,
  summary: ResultSetHeader | undefined,
  returned: number,
) {
  if (!changesRows(verb)) return {};
  // With RETURNING, the server sends the changed rows instead of their number.
  if (!summary) return { changed: returned };
  const affected = Number(summary.affectedRows);
  // "Rows matched: 5  Changed: 0" or "Records: 3  Duplicates: 1", in the server's language.
  const [given, duplicates = 0] = summary.info.match(/\d+/g)?.map(Number) ?? [];
  if (verb === 'update') return { changed: affected, matched: given };
  if (verb !== 'replace' && !hasPair(tokens, 'duplicate', 'key')) return { changed: affected };
  // The server counts a row twice if it took the place of another.
  if (given === undefined) return { changed: Math.min(affected, 1) };
  const ignores = hasPair(tokens, 'ignore', 'into') || is(tokens[1], 'ignore');
  return { changed: (ignores ? given : affected) - duplicates };
}

/** Whether a statement that fails may have committed a part of its work. */
const commitsInParts = ({ verb, tokens }: Statement) =>
  verb === 'call' ||
  verb === 'execute' ||
  (verb === 'drop' && tokens.some((token) => is(token, ',')));

/** The steps of a write on a connection that has begun its transaction. */
export function openTransaction(
  connection: Connection,
  execute: Execute,
  { mode, statements, caps }: Transaction,
): OpenTransaction {
  return {
    async compile({ sql }) {
      await connection.prepare(sql).catch((error: unknown) => {
        if (!(error instanceof SqlError && error.code === CANNOT_BE_PREPARED)) throw error;
      });
    },
    async run(statement) {
      const values = statement.placeholders.map(([, at]) => statement.params[at] ?? null);
      const into = new Collector(caps);
      // MySQL cannot prepare some DDL.
      const summary = await execute(statement.sql, values.length > 0 ? values : undefined, into);
      return { ...into.snapshot, ...countsOf(statement, summary, into.snapshot.returned) };
    },
    commit: () => connection.command('COMMIT'),
    async rollback() {
      await connection.command('ROLLBACK');
      if (mode === 'compile') return true;
      const warnings = await connection.warnings();
      return (
        !warnings.some(({ code }) => code === INCOMPLETE_ROLLBACK) &&
        !statements.some(commitsInParts)
      );
    },
    review: () => [
      'Rows changed by triggers and cascades are not counted.',
      'Not undone: AUTO_INCREMENT counters and sequences keep any values that were drawn.',
    ],
  };
}
