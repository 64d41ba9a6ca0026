import { type DatabaseSync, type SQLOutputValue, type StatementSync, constants } from 'node:sqlite';
import { ToolError } from '@plugdeck/core/worker';
import type { Caps, Param, Snapshot } from '../engine.ts';
import { NotReadOnly } from '../errors.ts';
import { collectorFor } from '../export/spool.ts';
import { type Cell, binaryCell, floatCell, integerCell, textCell } from '../results/cells.ts';
import { MAX_COLUMNS } from '../results/collector.ts';
import type { Statement } from '../sql/script.ts';
import type { Token } from '../sql/tokens.ts';
import { objectToWrites } from './authorizer.ts';

/** A statement with its tokens and parameters. */
export type Bound = Omit<Statement, 'verb'>;

/** `sql` with its double quotes as backticks, which cannot make a string. Nothing if it has none. */
function withBackticks(sql: string, tokens: readonly Token[]) {
  const names = tokens.filter(({ start }) => sql[start] === '"');
  if (names.length === 0) return undefined;
  const parts = names.map(
    ({ text, start }, at) =>
      `${sql.slice(names[at - 1]?.end ?? 0, start)} \`${text.replaceAll('`', '``')}\` `,
  );
  return parts.join('') + sql.slice(names.at(-1)?.end);
}

/** Compiles a statement in which a mistyped "name" is an error and not a string. */
export function prepare(db: DatabaseSync, { sql, tokens, placeholders }: Bound): StatementSync {
  const styles = new Set(
    placeholders.map(([text]) => text.replace(/(?<=.)\d+$/, '1').replace(/(?<=.)\D.*/, 'name')),
  );
  if (styles.size > 1) throw new ToolError('Write all placeholders in one way, such as ?.');
  const strict = withBackticks(sql, tokens);
  try {
    if (strict) db.prepare(strict);
    return db.prepare(sql);
  } catch (error) {
    const column = /^no such column: (.*)/s.exec(error instanceof Error ? error.message : '')?.[1];
    if (!column || !sql.includes(`"${column}"`)) throw error;
    throw new ToolError(`no such column: ${column.slice(0, 2000)}. A string takes single quotes.`);
  }
}

// A JavaScript number would be bound as a float, and 5.0 is not 5 to LIMIT or to a text column.
const toValue = (param: Param = null) =>
  typeof param === 'boolean' || (typeof param === 'number' && Number.isSafeInteger(param))
    ? BigInt(param)
    : param;

function iterate(statement: StatementSync, { placeholders, params }: Bound) {
  if (placeholders.every(([text]) => text === '?'))
    return statement.iterate(...placeholders.map(([, at]) => toValue(params[at])));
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

/** Runs a statement. A read stops at a cap; a write runs to its end. */
export function collect(
  db: DatabaseSync,
  bound: Bound,
  caps: Caps,
  access: 'read' | 'write',
): Snapshot {
  const statement = prepare(db, bound);
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  const collector = collectorFor(caps);
  // An expression has no declared type, so it is named after the values that it gave.
  const columns = statement.columns().map((column) => ({ ...column, seen: new Set<string>() }));
  collector.begin(columns.map(({ name }) => ({ name, type: 'any' })));
  for (const row of iterate(statement, bound)) {
    const cells = Object.values(row)
      .slice(0, MAX_COLUMNS)
      .map((value, at) => {
        if (value !== null) columns[at]?.seen.add(STORAGE[typeof value] ?? 'blob');
        if (typeof value === 'string' && value.includes('\uFFFD'))
          collector.snapshot.warnings = MAY_BE_BYTES;
        return toCell(value, caps.cellChars);
      });
    if (!collector.add(cells) && access === 'read') break;
  }
  collector.begin(
    columns.map(({ name, type, seen }) => ({
      name,
      type: type?.toLowerCase() || [...seen].join(' or ') || 'any',
    })),
  );
  return collector.snapshot;
}

/** Runs `work` while the connection admits only what reads. */
export function readOnly<Value>(db: DatabaseSync, work: () => Value): Value {
  let objection: string | undefined;
  db.setAuthorizer((action, first, second) => {
    const found = objectToWrites(action, first ?? '', second);
    objection ??= found;
    return found ? constants.SQLITE_DENY : constants.SQLITE_OK;
  });
  try {
    return work();
  } catch (error) {
    throw objection ? new NotReadOnly(objection) : error;
  }
}
