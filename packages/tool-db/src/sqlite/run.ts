import { type DatabaseSync, type SQLOutputValue, type StatementSync, constants } from 'node:sqlite';
import { ToolError } from '@plugdeck/core/worker';
import type { Job, Param, Snapshot } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { type Cell, binaryCell, floatCell, integerCell, textCell } from '../results/cells.ts';
import { Collector, MAX_COLUMNS } from '../results/collector.ts';
import { type Objection, objectToOtherFiles, objectToWrites } from './authorizer.ts';
import { readerOf, writeTo } from './connections.ts';

/** What the worker is sent. */
export interface SqliteJob extends Job {
  /** Left out for the sample shop. */
  path?: string;
  /** Each placeholder's text, with the index of its parameter. */
  placeholders: [text: string, index: number][];
  /** Compiled first and never run, so that a mistyped "name" is an error and not a string. */
  strictSql?: string;
}

// A JavaScript number would be bound as a float, and 5.0 is not 5 to LIMIT or to a text column.
const toValue = (param: Param = null) =>
  typeof param === 'boolean' || (typeof param === 'number' && Number.isSafeInteger(param))
    ? BigInt(param)
    : param;

function iterate(statement: StatementSync, { placeholders, params }: SqliteJob) {
  const styles = new Set(
    placeholders.map(([text]) => text.replace(/(?<=.)\d+$/, '1').replace(/(?<=.)\D.*/, 'name')),
  );
  if (styles.size > 1) throw new ToolError('Write all placeholders in one way, such as ?.');
  if (styles.size === 0 || styles.has('?')) return statement.iterate(...params.map(toValue));
  const named = placeholders.map(([text, at]) => [text, toValue(params[at])] as const);
  return statement.iterate(Object.fromEntries(named));
}

function toCell(value: SQLOutputValue, chars: number): Cell {
  if (typeof value === 'bigint') return integerCell(value);
  if (typeof value === 'number') return floatCell(value);
  if (typeof value === 'string') return textCell(value, chars);
  return value && binaryCell(value, chars);
}

const STORAGE: Record<string, string> = { bigint: 'integer', number: 'real', string: 'text' };

// SQLite stores any bytes as text, and the driver replaces those that are not UTF-8.
const MAY_BE_BYTES = ['\uFFFD may stand for bytes that are not UTF-8, which hex() shows'];

function collect(db: DatabaseSync, job: SqliteJob): Snapshot {
  if (job.strictSql) db.prepare(job.strictSql);
  const statement = db.prepare(job.sql);
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  const collector = new Collector(job.caps);
  // An expression has no declared type, so it is named after the values that it gave.
  const columns = statement.columns().map((column) => ({ ...column, seen: new Set<string>() }));
  for (const row of iterate(statement, job)) {
    const cells = Object.values(row)
      .slice(0, MAX_COLUMNS)
      .map((value, at) => {
        if (value !== null) columns[at]?.seen.add(STORAGE[typeof value] ?? 'blob');
        if (typeof value === 'string' && value.includes('\uFFFD'))
          collector.snapshot.warnings = MAY_BE_BYTES;
        return toCell(value, job.caps.cellChars);
      });
    if (!collector.add(cells) && job.mode !== 'write') break;
  }
  collector.begin(
    columns.map(({ name, type, seen }) => ({
      name,
      type: type?.toLowerCase() || [...seen].join(' or ') || 'any',
    })),
  );
  return collector.snapshot;
}

// SQLITE_CANTOPEN and SQLITE_READONLY_DIRECTORY.
const NO_ACCESS: unknown[] = [14, 1544];

function explain(error: Error, { sql }: SqliteJob) {
  const message = error.message.slice(0, 2000);
  if ('errcode' in error && NO_ACCESS.includes(error.errcode)) {
    return `SQLite cannot open the file, or create its own beside it (${message}). Writing needs a writable folder, and so does reading a file in WAL mode that no other program has open.`;
  }
  const column = /^no such column: (.*)/s.exec(message)?.[1];
  return column && sql.includes(`"${column}"`)
    ? `${message}. A string takes single quotes.`
    : message;
}

/** Runs one job in this process. */
export function runJob(job: SqliteJob): Snapshot {
  const { mode, path } = job;
  let objection: string | undefined;
  const guarded = (db: DatabaseSync, objectTo: Objection) => {
    db.setAuthorizer((action, first, second) => {
      const found = objectTo(action, first ?? '', second);
      objection ??= found;
      return found ? constants.SQLITE_DENY : constants.SQLITE_OK;
    });
    return collect(db, job);
  };
  try {
    if (mode !== 'write' || !path) return guarded(readerOf(path), objectToWrites);
    return writeTo(path, (db) => {
      const snapshot = guarded(db, objectToOtherFiles);
      const changed = Number(db.prepare('SELECT changes() AS changed').get()?.changed);
      return { ...snapshot, changed };
    });
  } catch (error) {
    if (objection) throw mode === 'write' ? new ToolError(objection) : new NotReadOnly(objection);
    throw error instanceof Error ? new ToolError(explain(error, job)) : error;
  }
}
