import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@plugdeck/core';
import { uniqueNames } from './names.ts';
import { type DataFile, listFiles } from './folder.ts';
import type { ImportJob, ImportedTable } from './jobs.ts';
import { createScratch, removeFolder } from './scratch.ts';

/** A table of a source. It has neither `data` nor `problem` until its file was asked for. */
export interface Table {
  name: string;
  file: DataFile;
  data?: ImportedTable;
  problem?: string;
}

interface Import {
  folder: string;
  done: Promise<unknown>;
  tables?: ImportedTable[];
  failure?: { message: string; at: number };
}

// The cause may have been a full disk or a busy machine.
const RETRY_MS = 60_000;

/** Whether a file's tables are only known once it is read. */
export const hasParts = ({ format }: DataFile): boolean =>
  format === 'workbook' || format === 'json';

function tablesOf(file: DataFile, state: Import | undefined): Table[] {
  const { table: name, fileName } = file;
  if (!state) return [{ name, file }];
  const { tables, failure } = state;
  if (failure) return [{ name, file, problem: `${fileName} cannot be read: ${failure.message}` }];
  if (!tables) return [{ name, file, problem: `${fileName} is still being read. Try again soon.` }];
  return tables.map((data) => ({
    name: tables.length > 1 ? `${name}_${data.part}` : name,
    file,
    data,
  }));
}

/** The tables of a file or folder. Each version of a file is imported once, when it is first used. */
export class Tables {
  /** Holds the imported tables until `close`. */
  readonly scratch = createScratch();
  readonly #imports = new Map<string, Import>();
  readonly #path: string;
  readonly #run: (job: ImportJob) => Promise<ImportedTable[]>;

  constructor(path: string, run: (job: ImportJob) => Promise<ImportedTable[]>) {
    this.#path = path;
    this.#run = run;
  }

  /**
   * Every table as it is now, once the `wanted` files are imported or `waitMs` has passed. An import
   * outlives the call that began it, so a file too large for one call is ready for a later one.
   */
  async list(wanted: (file: DataFile) => boolean, waitMs: number, signal?: AbortSignal) {
    const files = listFiles(this.#path);
    this.#forgetOutdated(files);
    const pending = files
      .filter(wanted)
      .map((file) => this.#imports.getOrInsertComputed(file.version, () => this.#begin(file)))
      .filter(({ tables, failure }) => !tables && !failure);
    if (pending.length > 0) {
      const done = Promise.all(pending.map((state) => state.done));
      await Promise.race([done, delay(waitMs, undefined, { signal, ref: false })]);
    }
    const tables = files.flatMap((file) => tablesOf(file, this.#imports.get(file.version)));
    const names = uniqueNames(tables.map(({ name }) => name));
    return tables.map((table, at): Table => ({ ...table, name: names[at] ?? table.name }));
  }

  close(): void {
    removeFolder(this.scratch);
  }

  #begin(file: DataFile) {
    const folder = join(this.scratch, crypto.randomUUID());
    const state: Import = {
      folder,
      done: this.#run({ file, into: folder }).then(
        (tables) => (state.tables = tables),
        (error: unknown) => (state.failure = { message: messageOf(error), at: Date.now() }),
      ),
    };
    return state;
  }

  #forgetOutdated(files: readonly DataFile[]) {
    const current = new Set(files.map(({ version }) => version));
    for (const [version, { folder, done, failure }] of this.#imports) {
      if (current.has(version) && (!failure || Date.now() - failure.at < RETRY_MS)) continue;
      this.#imports.delete(version);
      void done.then(() => removeFolder(folder));
    }
  }
}
