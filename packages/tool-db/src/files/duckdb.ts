import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { ToolError } from '@plugdeck/core/worker';

const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
  // Beyond this, DuckDB spills to disk.
  memory_limit: '1GB',
  max_temp_directory_size: '10GB',
};

/** The driver, which is an optional dependency. */
export async function loadDuckDB() {
  try {
    return await import('@duckdb/node-api');
  } catch {
    throw new ToolError(
      'This needs DuckDB, which is not installed. Install Plugdeck again without --omit=optional, or run "npm install @duckdb/node-api" beside it, then restart.',
    );
  }
}

/** An empty database in memory, which spills into `scratch`. */
export async function createDatabase(scratch: string): Promise<DuckDBInstance> {
  const { DuckDBInstance, DuckDBTimestampTZValue } = await loadDuckDB();
  DuckDBTimestampTZValue.timezoneOffsetInMinutes = 0;
  const spill = join(scratch, `spill-${crypto.randomUUID()}`);
  return DuckDBInstance.create(':memory:', { ...SETTINGS, temp_directory: spill });
}

/** Runs SQL of our own, on a database that no caller's statement ever reaches. */
export async function withDatabase<Value>(
  scratch: string,
  work: (db: DuckDBConnection) => Promise<Value>,
): Promise<Value> {
  const instance = await createDatabase(scratch);
  const db = await instance.connect();
  try {
    return await work(db);
  } finally {
    db.closeSync();
    instance.closeSync();
  }
}

/** The rows of a query, with every value as text. */
export async function textRows(db: DuckDBConnection, sql: string): Promise<(string | null)[][]> {
  const rows = (await db.runAndReadAll(sql)).getRows();
  return rows.map((row) => row.map((value) => (value === null ? null : String(value))));
}
