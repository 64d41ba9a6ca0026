import { dirname } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { textRows, withDatabase } from '../files/duckdb.ts';
import { misfits, numberType } from '../files/import/columns.ts';
import { BOOLEAN, FLOAT, ISO_DATES, PLAIN_NUMBER } from '../files/import/readings.ts';
import { escapeGlob, literal, quoted } from '../files/names.ts';
import { kindOfType } from '../results/column-kind.ts';
import type { ConvertJob } from './formats.ts';
import { fieldNames } from './spool.ts';

const READINGS = {
  exact: [PLAIN_NUMBER],
  float: [FLOAT],
  date: ISO_DATES,
  boolean: [BOOLEAN],
  text: [],
};

/** The column in its own type if that holds every value, and else as text. */
async function typed(db: DuckDBConnection, column: string, type: string) {
  for (const reading of READINGS[kindOfType(type)]) {
    const found = await textRows(
      db,
      `SELECT 1 FROM staged WHERE ${column} IS NOT NULL AND (${misfits(column, reading)}) LIMIT 1`,
    );
    if (found.length > 0) continue;
    if (reading !== PLAIN_NUMBER) return reading.value(column);
    const exact = await numberType(db, column);
    // Nineteen digits fit 64 bits only if the database says so.
    if (type === 'bigint' && exact === 'DECIMAL(38, 0)') return `CAST(${column} AS BIGINT)`;
    if (exact !== 'DOUBLE') return `CAST(${column} AS ${exact})`;
  }
  return column;
}

/** Writes Parquet with DuckDB. The rows pass through files, so memory does not grow with them. */
export function writeParquet({ from, to, columns }: ConvertJob): Promise<void> {
  const names = fieldNames(columns).map(quoted);
  const untyped = `${from}.parquet`;
  return withDatabase(dirname(to), async (db) => {
    await db.run(
      `SET memory_limit = '400MB'; SET threads = 1;
       COPY (FROM read_json(${literal(escapeGlob(from))}, format = 'array',
         columns = {${names.map((name) => `${name}: 'VARCHAR'`).join()}})) TO ${literal(untyped)} (ROW_GROUP_SIZE 30000);
       CREATE VIEW staged AS FROM read_parquet(${literal(escapeGlob(untyped))}, hive_partitioning = false)`,
    );
    const selected = [];
    for (const [at, name] of names.entries()) {
      selected.push(`${await typed(db, name, columns[at]?.type ?? '')} AS ${name}`);
    }
    await db.run(`COPY (SELECT ${selected.join()} FROM staged) TO ${literal(to)} (FORMAT parquet)`);
  });
}
