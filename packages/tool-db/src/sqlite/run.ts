import { ToolError } from '@plugdeck/core/worker';
import type { Caps, Transaction, WriteResult } from '../engine.ts';
import { transact } from '../writes/transaction.ts';
import { openForWriting, readerOf } from './connections.ts';
import { type Bound, collect, readOnly } from './statement.ts';
import { openTransaction } from './transaction.ts';

interface Read {
  /** Left out for the sample shop. */
  path?: string;
  query: Bound;
  caps: Caps;
  /** Whether the source may write to its file. */
  mayRecover: boolean;
}

/** What the worker is sent. */
export type SqliteJob = Read | { path: string; transaction: Transaction };

// SQLITE_CANTOPEN and SQLITE_READONLY_DIRECTORY.
const NO_ACCESS: unknown[] = [14, 1544];
// SQLITE_READONLY_ROLLBACK: a writer crashed, and only a connection that may write can undo its work.
const HOT_JOURNAL = 776;

const codeOf = (error: unknown) =>
  error instanceof Error && 'errcode' in error ? error.errcode : undefined;

function explain(error: Error, path = '') {
  const message = error.message.slice(0, 2000);
  if (codeOf(error) === HOT_JOURNAL) {
    return `A program crashed while writing to this file, and left the hot journal ${path}-journal. Do not delete it: it must be rolled back, which a read-only source cannot do. Open the file once with write access, as in: sqlite3 FILE "PRAGMA quick_check". A source with "write": true does so by itself.`;
  }
  if (!NO_ACCESS.includes(codeOf(error))) return message;
  return `SQLite cannot open the file, or create its own beside it (${message}). Writing needs a writable folder, and so does reading a file in WAL mode that no other program has open.`;
}

function read(job: Read): WriteResult {
  const { path, query, caps, mayRecover } = job;
  try {
    const db = readerOf(path);
    return { results: [readOnly(db, () => collect(db, query, caps, 'read'))], notes: [] };
  } catch (error) {
    if (codeOf(error) !== HOT_JOURNAL || !mayRecover || !path) throw error;
    using writer = openForWriting(path);
    writer.exec('PRAGMA schema_version');
    return read({ ...job, mayRecover: false });
  }
}

/** Runs one job in this process. A read has one result. */
export async function runJob(job: SqliteJob): Promise<WriteResult> {
  try {
    if ('query' in job) return read(job);
    using db = openForWriting(job.path);
    return await transact(job.transaction, openTransaction(db, job.transaction));
  } catch (error) {
    throw error instanceof Error ? new ToolError(explain(error, job.path)) : error;
  }
}
