import * as z from 'zod';
import type { Engine } from '../engine.ts';
import { SqlError } from '../errors.ts';
import { selectFrom } from '../schema/catalog.ts';
import type { FindUnsafe } from '../server/function-guard.ts';

// The built-in functions that read files or take locks. Sequences are stopped by the transaction.
const BUILT_IN = ['LOAD_FILE', 'GET_LOCK'];

const stored = (names: string) => `select routine_name as name from information_schema.routines
  where routine_type = 'FUNCTION' and routine_name in (${names})
    and (routine_schema = database() or lower(routine_schema) in (${names}))
    and (sql_data_access = 'MODIFIES SQL DATA'
      or sql_data_access = 'CONTAINS SQL' and is_deterministic = 'NO')`;

// Native code from a library. MySQL also has components, which only the second table lists.
const LOADABLE = [
  'select name from mysql.func',
  'select udf_name as name from performance_schema.user_defined_functions',
];
// Access denied, and no such table.
const UNREADABLE: unknown[] = [1044, 1142, 1146];

/** The server matches function names without regard to case, accents or trailing spaces. */
const fold = (name: string) =>
  name.normalize('NFKD').replace(/\p{M}/gu, '').trimEnd().toUpperCase();

/** Functions that reach outside tables, loadable ones, and stored ones not declared harmless. */
export const functionsWithEffects =
  (engine: Engine): FindUnsafe =>
  async (calls, signal) => {
    const select = selectFrom(engine, signal);
    const row = z.object({ name: z.string() });
    const unsafe = new Set(BUILT_IN);
    const names = [...new Set(calls.flatMap(({ schema, name }) => [schema ?? name, name]))];
    const placeholders = names.map(() => '?').join();
    const found = await select(row, stored(placeholders), ...names, ...names);
    for (const sql of LOADABLE) {
      try {
        found.push(...(await select(row, sql)));
      } catch (error) {
        if (!(error instanceof SqlError && UNREADABLE.includes(error.code))) throw error;
      }
    }
    for (const { name } of found) unsafe.add(fold(name));
    return calls.map(({ name }) => name).filter((name) => unsafe.has(fold(name)));
  };
