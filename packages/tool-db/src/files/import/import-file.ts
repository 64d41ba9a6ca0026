import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { ToolError, messageOf } from '@plugdeck/core/worker';
import { textRows, withDatabase } from '../duckdb.ts';
import { escapeGlob, literal, quoted, uniqueNames } from '../names.ts';
import type { ImportJob, ImportedTable } from '../jobs.ts';
import type { Reader, StagedTable } from './staged.ts';

// A file is decoded whole, and a string holds at most 512 million characters.
const READERS = {
  csv: { megabytes: 500, load: async () => (await import('./csv.ts')).readCsv },
  json: { megabytes: 200, load: async () => (await import('./json.ts')).readJson },
  jsonl: { megabytes: 200, load: async () => (await import('./json.ts')).readJsonLines },
  workbook: { megabytes: 50, load: async () => (await import('./workbook.ts')).readWorkbook },
} satisfies Record<string, { megabytes: number; load(): Promise<Reader> }>;

async function describe(db: DuckDBConnection, parquet: string, staged?: StagedTable) {
  const table = `read_parquet(${literal(escapeGlob(parquet))}, hive_partitioning = false)`;
  const [[rows] = []] = await textRows(db, `SELECT count(*) FROM ${table}`);
  const described = await textRows(db, `DESCRIBE FROM ${table}`);
  const columns = described.map(([name, type], at) => ({
    name: name ?? '',
    type: type ?? '',
    note: staged?.columns[at]?.note,
  }));
  return { part: staged?.part, parquet, rows: Number(rows), columns, notes: staged?.notes ?? [] };
}

async function importWith(db: DuckDBConnection, { file, into }: ImportJob) {
  if (file.format === 'parquet') return [await describe(db, file.path)];
  const { megabytes, load } = READERS[file.format];
  if (statSync(file.path).size > megabytes * 1e6) {
    throw new ToolError(`it is over ${megabytes} MB. Split it, or convert it to Parquet.`);
  }
  const temporary = join(into, 'text');
  const tables: ImportedTable[] = [];
  for await (const staged of (await load())(readFileSync(file.path), db, temporary)) {
    const parquet = join(into, `${tables.length}.parquet`);
    const names = uniqueNames(staged.columns.map(({ name }) => name));
    const selected = staged.columns.map(({ sql }, at) => `${sql} AS ${quoted(names[at] ?? '')}`);
    await db.run(
      `COPY (SELECT ${selected.join()} FROM staged) TO ${literal(parquet)}; DROP TABLE staged`,
    );
    tables.push(await describe(db, parquet, staged));
  }
  rmSync(temporary, { force: true });
  if (tables.length === 0) throw new ToolError('it is empty.');
  return tables;
}

/** Makes typed Parquet of a file's tables, so that it is parsed once however often it is queried. */
export function importFile(job: ImportJob): Promise<ImportedTable[]> {
  mkdirSync(job.into, { recursive: true, mode: 0o700 });
  return withDatabase(job.into, (db) =>
    importWith(db, job).catch((error: unknown) => {
      const [cause = ''] = messageOf(error)
        .replaceAll(job.file.path, job.file.fileName)
        .split('\n');
      throw new ToolError(cause.slice(0, 500));
    }),
  );
}
