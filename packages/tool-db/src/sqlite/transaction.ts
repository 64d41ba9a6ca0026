import { type DatabaseSync, constants } from 'node:sqlite';
import { ToolError } from '@plugdeck/core/worker';
import type { Transaction } from '../engine.ts';
import { changesRows } from '../sql/verbs.ts';
import { type OpenTransaction, totalChanged } from '../writes/transaction.ts';
import { collect, prepare } from './statement.ts';

// Deferred keys are checked only by a commit. Finding their violations reads whole tables.
const DEFERRED_VIOLATIONS = `(select count(*) from sqlite_schema s, pragma_foreign_key_check(s.name)
  where s.type = 'table' and s.sql like '%initially%deferred%')`;

/** Begins a transaction, and gives the steps of a write. */
export function openTransaction(db: DatabaseSync, { mode, caps }: Transaction): OpenTransaction {
  const numberOf = (sql: string) => Number(db.prepare(`select ${sql} as n`).get()?.n);
  db.exec(mode === 'compile' ? 'BEGIN' : 'BEGIN IMMEDIATE');
  db.setAuthorizer((action) =>
    action === constants.SQLITE_ATTACH ? constants.SQLITE_DENY : constants.SQLITE_OK,
  );
  const violations = mode === 'dry-run' ? numberOf(DEFERRED_VIOLATIONS) : 0;

  return {
    compile: (statement) => void prepare(db, statement),
    run(statement) {
      const snapshot = collect(db, statement, caps, 'write');
      // ALTER TABLE has the columns of a query that SQLite runs to check the rows.
      if (statement.verb === 'alter') snapshot.columns = [];
      // After DDL, SQLite's count is that of its own bookkeeping.
      return changesRows(statement.verb)
        ? { ...snapshot, changed: numberOf('changes()') }
        : snapshot;
    },
    commit: () => db.exec('COMMIT'),
    rollback() {
      if (db.isTransaction) db.exec('ROLLBACK');
      return true;
    },
    review(results) {
      if (numberOf(DEFERRED_VIOLATIONS) > violations) {
        throw new ToolError('FOREIGN KEY constraint failed: a deferred key would stop the commit.');
      }
      const others = numberOf('total_changes()') - (totalChanged(results) ?? Infinity);
      return others > 0
        ? [`Triggers, cascades or virtual tables would change ${others} more.`]
        : [];
    },
  };
}
