import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import { ToolError, messageOf } from '@plugdeck/core/worker';
import type { Param, Snapshot } from '../engine.ts';
import { collectorFor } from '../export/spool.ts';
import {
  type Cell,
  binaryCell,
  floatCell,
  integerCell,
  shortFloat,
  textCell,
} from '../results/cells.ts';
import { MAX_COLUMNS } from '../results/collector.ts';
import { createDatabase, loadDuckDB } from './duckdb.ts';
import { escapeGlob, literal, quoted } from './names.ts';
import type { QueryJob } from './jobs.ts';

type Driver = Awaited<ReturnType<typeof loadDuckDB>>;

let sealed: { key: string; instance: DuckDBInstance } | undefined;

/** A database that can open the views' files and nothing else. It is kept while those stay the same. */
async function sealedDatabase({ views, scratch }: QueryJob) {
  const key = JSON.stringify(views);
  if (sealed?.key === key) return sealed.instance;
  sealed?.instance.closeSync();
  sealed = undefined;
  const instance = await createDatabase(scratch);
  const db = await instance.connect();
  const paths = views.flatMap(({ parquet }) => [parquet, escapeGlob(parquet)]);
  const statements = [
    ...views.map(
      ({ name, parquet }) =>
        `CREATE VIEW ${quoted(name)} AS FROM read_parquet(${literal(escapeGlob(parquet))}, hive_partitioning = false)`,
    ),
    "SET GLOBAL TimeZone = 'UTC'",
    'SET GLOBAL parquet_metadata_cache = true',
    `SET allowed_paths = [${paths.map(literal).join()}]`,
    'SET enable_external_access = false',
    'SET lock_configuration = true',
  ];
  await db.run(statements.join(';')).finally(() => db.closeSync());
  sealed = { key, instance };
  return instance;
}

/** The driver would bind 0.1 as a float, and make a float of every amount that meets it. */
function toValue(param: Param, { decimalValue }: Driver): DuckDBValue {
  if (typeof param !== 'number') return param;
  const [, whole, fraction] = /^(-?\d+)\.(\d+)$/.exec(String(param)) ?? [];
  if (!whole || !fraction) return param;
  return decimalValue(BigInt(whole + fraction), whole.length + fraction.length, fraction.length);
}

function toCell(value: DuckDBValue, type: string | undefined, chars: number): Cell {
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'bigint') return integerCell(value);
  if (typeof value === 'number') return floatCell(type === 'float' ? shortFloat(value) : value);
  if (typeof value === 'object' && 'bytes' in value) return binaryCell(value.bytes, chars);
  return textCell(String(value), chars);
}

async function collect(db: DuckDBConnection, job: QueryJob) {
  const driver = await loadDuckDB();
  const values = job.params.map((param) => toValue(param, driver));
  await db.run('BEGIN TRANSACTION READ ONLY');
  const result = await db.stream(job.sql, values.length > 0 ? values : undefined);
  const columns = result.columnTypes().map((type, at) => ({
    name: result.columnName(at),
    type: (type.alias ?? String(type)).toLowerCase().replace(' with time zone', 'tz'),
  }));
  const collector = collectorFor(job.caps);
  collector.begin(columns);
  for await (const rows of result.yieldRows()) {
    for (const row of rows) {
      const cells = row
        .slice(0, MAX_COLUMNS)
        .map((value, at) => toCell(value, columns[at]?.type, job.caps.cellChars));
      if (!collector.add(cells)) return collector.snapshot;
    }
  }
  return collector.snapshot;
}

function explain(error: unknown) {
  const message = messageOf(error).slice(0, 2000);
  if (message.startsWith('Out of Memory')) {
    return 'The statement needs more memory than DuckDB may take. Select less at a time.';
  }
  return message.startsWith('Permission Error')
    ? "Refused: a query can read only this source's tables. Name a table, not a file: describe_database lists them."
    : message;
}

/** Runs a checked statement in this process. */
export async function runQuery(job: QueryJob): Promise<Snapshot> {
  let db: DuckDBConnection | undefined;
  try {
    // A connection of its own, so that nothing it sets reaches the next caller.
    db = await (await sealedDatabase(job)).connect();
    return await collect(db, job);
  } catch (error) {
    throw new ToolError(explain(error));
  } finally {
    db?.closeSync();
  }
}
