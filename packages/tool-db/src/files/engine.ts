import { FairQueue, ToolError, didYouMean, messageOf } from '@plugdeck/core';
import { WorkerPool, WorkerStopped } from '@plugdeck/core/process';
import type { SourceSettings } from '../config.ts';
import type { Engine, Snapshot } from '../engine.ts';
import { TimedOut } from '../errors.ts';
import { type Token, is } from '../sql/tokens.ts';
import { catalogOf } from './catalog.ts';
import { type DataFile, MAX_FILES } from './folder.ts';
import { checkQuery } from './guard.ts';
import { type ImportJob, type ImportedTable, MEMORY_MB, type QueryJob } from './jobs.ts';
import { type Table, Tables, hasParts } from './tables.ts';

const IMPORTS = 2;
const IMPORT_MS = 600_000;
// What a call's deadline leaves beside the statement's own time limit.
const IMPORT_WAIT_MS = 25_000;
const MAX_NOTES = 12;
const OUT_OF_MEMORY = `crashed or needed over ${MEMORY_MB} MB of memory`;

/** What a statement may refer to. It errs on the side of more. */
function referencesOf(tokens: readonly Token[]) {
  const words = new Set(tokens.map(({ text }) => text.replace(/^'|'$/g, '').toLowerCase()));
  const names = (name: string) => words.has(name.toLowerCase());
  const listsTables =
    is(tokens[0], 'show') ||
    words.values().some((word) => /^(?:information_schema$|duckdb_|pg_|sqlite_)/.test(word));
  const isStar = (token: Token, at: number) => is(token, '*') && !is(tokens[at - 1], '(');
  const allColumns = tokens.some(isStar) || !is(tokens[0], 'select', 'with') || names('columns');
  const namesPartOf = ({ table }: DataFile) =>
    words.values().some((word) => word.startsWith(`${table.toLowerCase()}_`));
  return {
    file: (file: DataFile) =>
      listsTables || names(file.table) || (hasParts(file) && namesPartOf(file)),
    table: names,
    column: (name: string) => allColumns || names(name),
  };
}

/** How the tables and columns that a statement uses were read, where that needs saying. */
function notesOn(tables: readonly Table[], uses: ReturnType<typeof referencesOf>) {
  const notes = tables.flatMap(({ name, file, data, problem }) => {
    if (problem && uses.file(file)) return problem;
    if (!data || !uses.table(name)) return [];
    const columns = data.columns.filter((column) => column.note && uses.column(column.name));
    return [
      ...data.notes.map((note) => `In ${name}, ${note}.`),
      ...columns.map((column) => `${name}.${column.name} ${column.note}.`),
    ];
  });
  const rest = notes.length - MAX_NOTES;
  return rest > 0
    ? [...notes.slice(0, MAX_NOTES), `describe_database has ${rest} more notes.`]
    : notes;
}

/** An unreadable file fails a statement only now, as its name may have been that of a column. */
function noSuchTable(missing: string, all: readonly Table[]) {
  const wanted = missing.toLowerCase();
  const problem = all.findLast(
    ({ name, file }) =>
      wanted === name.toLowerCase() ||
      (hasParts(file) && wanted.startsWith(`${name.toLowerCase()}_`)),
  )?.problem;
  if (problem) return new ToolError(problem);
  const names = all.map(({ name }) => name);
  const parts = names.filter((name) => name.toLowerCase().startsWith(`${wanted}_`)).slice(0, 10);
  const meant = all.find(({ file }) => file.fileName.toLowerCase() === wanted)?.name ?? missing;
  const advice = parts.length > 0 ? ` There are: ${parts.join(', ')}.` : didYouMean(meant, names);
  return new ToolError(
    `There is no table "${missing}".${advice} describe_database lists the tables.`,
  );
}

/** Data files, which a sealed DuckDB queries in child processes. */
export function open(path: string, { timeoutSeconds, connections }: SourceSettings, worker: URL) {
  const timeoutMs = timeoutSeconds * 1000;
  const pool = new WorkerPool<ImportJob | QueryJob, ImportedTable[] | Snapshot>({
    file: worker,
    // As many queries as a source admits at once, and the imports.
    size: 2 * connections + IMPORTS,
    memoryMb: 2048,
    idleMs: 300_000,
  });
  const stopped = (error: unknown) => (error instanceof WorkerStopped ? error.reason : undefined);

  const imports = new FairQueue({ concurrency: IMPORTS, waiting: MAX_FILES });
  const tables = new Tables(path, async (job) => {
    try {
      return (await imports.run(() => pool.run(job, { timeoutMs: IMPORT_MS }))) as ImportedTable[];
    } catch (error) {
      if (stopped(error) !== 'crash') throw error;
      throw new ToolError(`reading it ${OUT_OF_MEMORY}. Split it, or convert it to Parquet.`);
    }
  });

  function explain(error: unknown, all: readonly Table[]) {
    if (stopped(error) === 'timeout') return new TimedOut(timeoutSeconds);
    if (stopped(error) === 'crash') {
      return new ToolError(`The statement ${OUT_OF_MEMORY}. Select less at a time.`);
    }
    const missing = /Table with name "?(.*?)"? does not exist/.exec(messageOf(error))?.[1];
    return missing === undefined ? error : noSuchTable(missing, all);
  }

  const engine: Engine = {
    close() {
      imports.clear(new ToolError('The server is shutting down.'));
      pool.close();
      tables.close();
    },
    async run(job, signal) {
      const tokens = job.mode === 'catalog' ? [] : checkQuery(job);
      const uses = referencesOf(tokens);
      const all = await tables.list(uses.file, IMPORT_WAIT_MS, signal);
      const views = all.flatMap(({ name, file: { version }, data }) =>
        data ? { name, version, parquet: data.parquet } : [],
      );
      try {
        const input = { ...job, views, scratch: tables.scratch };
        const snapshot = (await pool.run(input, { signal, timeoutMs })) as Snapshot;
        return { ...snapshot, plan: is(tokens[0], 'explain'), notes: notesOn(all, uses) };
      } catch (error) {
        throw explain(error, all);
      }
    },
  };
  // A description may wait twice: for the names of tables, and for their columns.
  return { engine, catalog: catalogOf(tables, IMPORT_WAIT_MS / 2) };
}
