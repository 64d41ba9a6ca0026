import { ToolError } from '@plugdeck/core/worker';
import type { Snapshot, Transaction, WriteResult } from '../engine.ts';
import { ConnectionLost, OutcomeUnknown } from '../errors.ts';
import type { Statement } from '../sql/script.ts';
import { changesRows } from '../sql/verbs.ts';

type Awaitable<Value> = Value | Promise<Value>;

/** A transaction that an engine has begun. */
export interface OpenTransaction {
  /** Has the database check the statement without running it. */
  compile(statement: Statement): Awaitable<void>;
  run(statement: Statement): Awaitable<Snapshot>;
  commit(): unknown;
  /** Returns whether everything was undone. */
  rollback(): Awaitable<boolean>;
  /** Ends a dry run: fails if a commit would, and says what the counts do not show. */
  review(results: readonly Snapshot[]): Awaitable<string[]>;
}

/** The rows that these statements changed, if any of them has a count. */
export function totalChanged(results: readonly Snapshot[]): number | undefined {
  const counts = results.flatMap(({ changed }) => changed ?? []);
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
}

async function runAll({ mode, statements }: Transaction, open: OpenTransaction) {
  const results: Snapshot[] = [];
  for (const [at, statement] of statements.entries()) {
    try {
      if (mode === 'compile') {
        await open.compile(statement);
        // Later statements may name what this one creates.
        if (!changesRows(statement.verb)) break;
        continue;
      }
      const result = await open.run(statement);
      if (result.columns.length > 0) for (const earlier of results) earlier.rows = [];
      results.push(result);
    } catch (error) {
      if (statements.length > 1 && error instanceof Error && !(error instanceof ConnectionLost)) {
        error.message = `Statement ${at + 1} of ${statements.length} failed, and nothing was committed: ${error.message}`;
      }
      throw error;
    }
  }
  return results;
}

function checkCount(results: readonly Snapshot[], expected: number) {
  const changed = totalChanged(results) ?? 0;
  if (changed === expected) return;
  const matched = results.reduce((sum, result) => sum + (result.matched ?? result.changed ?? 0), 0);
  const same = matched > changed ? ` (${matched} matched, but the others had these values)` : '';
  throw new ToolError(
    `Rolled back: expectRows is ${expected}, but this would change ${changed}${same}.`,
  );
}

async function undo(open: OpenTransaction, cause: string) {
  if (await open.rollback()) return;
  throw new OutcomeUnknown(`${cause} The database could not roll all of it back.`);
}

/** Runs the statements, and commits all of them or none. The same for every engine. */
export async function transact(
  transaction: Transaction,
  open: OpenTransaction,
): Promise<WriteResult> {
  const { mode, expectRows } = transaction;
  const result: WriteResult = { results: [], notes: [] };
  try {
    result.results = await runAll(transaction, open);
    if (mode !== 'compile' && expectRows !== undefined) checkCount(result.results, expectRows);
    if (mode === 'dry-run') result.notes = await open.review(result.results);
    if (mode === 'commit') await open.commit();
  } catch (error) {
    if (error instanceof Error && !(error instanceof ConnectionLost))
      await undo(open, error.message);
    throw error;
  }
  if (mode !== 'commit') await undo(open, 'The dry run ended.');
  return result;
}
