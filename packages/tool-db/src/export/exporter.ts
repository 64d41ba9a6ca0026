import { statSync } from 'node:fs';
import { appendFile, mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Call, ToolError } from '@plugdeck/core';
import { WorkerPool } from '@plugdeck/core/process';
import type { Caps, Param } from '../engine.ts';
import type { Source } from '../source.ts';
import type { ConvertJob, Format } from './formats.ts';
import type { ExportStore } from './store.ts';

const SHEET_ROWS = 1_048_575;
// The most that PostgreSQL's protocol can ask for, less the row that shows a cap.
const ANY_ROWS = 2 ** 31 - 2;
const VALUE_CHARS = 10_000_000;
const PROGRESS_MS = 250;

/** What to export. `id` names the file. */
export interface ExportRequest {
  id: string;
  source: Source;
  sql: string;
  params: Param[];
  format: Format;
}

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const megabytes = (bytes: number) => `${Number((bytes / 1e6).toPrecision(3))} MB`;

/** Reports the bytes in `paths`, whichever process writes them, until it is disposed of. */
function reportProgress(call: Call, paths: readonly string[]) {
  let reported = 0;
  const report = () => {
    const bytes = paths.reduce((sum, path) => sum + sizeOf(path), 0);
    if (bytes > reported)
      call.progress((reported = bytes), undefined, `${(bytes / 1e6).toFixed(1)} MB written`);
  };
  const timer = setInterval(report, PROGRESS_MS);
  return { report, [Symbol.dispose]: () => clearInterval(timer) };
}

/** Writes whole results to files. A file gets its name only once it is complete. */
export class Exporter {
  readonly #store: ExportStore;
  readonly #pool: WorkerPool<ConvertJob, undefined>;

  constructor(store: ExportStore, worker: URL) {
    this.#store = store;
    this.#pool = new WorkerPool({ file: worker, spare: 1 });
  }

  async run(request: ExportRequest, call: Call) {
    const { id, source, format } = request;
    const folder = await this.#store.prepare(call.caller, source.name);
    const partial = join(folder, `${id}.partial`);
    await mkdir(partial);
    try {
      const { file, snapshot } = await this.#write(request, partial, call);
      const bytes = sizeOf(file);
      if (bytes > this.#store.limits.bytes) throw this.#tooLarge();
      const name = `${id}.${format}`;
      await rename(file, join(folder, name));
      await this.#store.sweep();
      return { name, path: join(folder, name), bytes, snapshot };
    } finally {
      await rm(partial, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  close(): void {
    this.#pool.close();
  }

  async #write({ source, sql, params, format }: ExportRequest, folder: string, call: Call) {
    const [spooled, converted] = [join(folder, 'rows'), join(folder, 'converted')];
    using progress = reportProgress(call, [spooled, converted]);
    const caps: Caps = {
      rows: format === 'xlsx' ? SHEET_ROWS : ANY_ROWS,
      bytes: this.#store.limits.bytes,
      cellChars: VALUE_CHARS,
      spool: { path: spooled, format: format === 'csv' ? 'csv' : 'json' },
    };
    const snapshot = await source.run(sql, params, call, { caps });
    const { rest = '', problem } = snapshot.spooled ?? {};
    if (problem) throw new ToolError(`Nothing was exported: ${problem}.`);
    if (snapshot.capped === 'bytes') throw this.#tooLarge();
    if (snapshot.capped) {
      throw new ToolError(
        `Nothing was exported: a sheet holds ${SHEET_ROWS} rows. Use csv or parquet.`,
      );
    }
    await appendFile(spooled, format === 'csv' ? rest : `${rest}\n]\n`);
    progress.report();
    if (format === 'csv' || format === 'json') return { file: spooled, snapshot };
    await this.#pool.run({ format, from: spooled, to: converted, columns: snapshot.columns }, call);
    return { file: converted, snapshot };
  }

  #tooLarge() {
    return new ToolError(
      `Nothing was exported: the result is over ${megabytes(this.#store.limits.bytes)} ("exportBytes"). Select less, or export it in parts.`,
    );
  }
}
