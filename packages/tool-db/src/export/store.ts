import { hash } from 'node:crypto';
import { lstat, mkdir, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Caller, ToolError, nextToEvict } from '@plugdeck/core';

/** Where exports are kept, and for how long. */
export interface ExportLimits {
  folder?: string;
  /** The size of one file. */
  bytes: number;
  hours: number;
}

// All exports together may take as much as this many of the largest size.
const FULL_FILES = 10;
const MAX_FILES = 10_000;
// Only what is named like this is ever deleted, so the folder may hold other files too.
const OWNER_FOLDER = /^exports-[\da-f]{24}$/;
const EXPORT_FILE = /^pd_[\w-]+\.(?:csv|json|xlsx|parquet|partial)$/;

const namesIn = (folder: string) => readdir(folder).catch(() => []);
const remove = (path: string) => rm(path, { recursive: true, force: true });

/** The exported files. A file's folder says whose it is, so it stays theirs after a restart. */
export class ExportStore {
  readonly limits: ExportLimits;
  readonly #root: string;

  constructor(limits: ExportLimits) {
    this.limits = limits;
    this.#root =
      limits.folder ?? join(tmpdir(), `plugdeck-exports-${process.getuid?.() ?? 'user'}`);
  }

  /** Creates the folder of one caller's exports from one source. */
  async prepare(caller: Caller, source: string): Promise<string> {
    const folder = this.#folderOf(caller, source);
    try {
      await mkdir(this.#root, { recursive: true, mode: 0o700 });
      if (await this.#isSafe())
        return await mkdir(folder, { recursive: true, mode: 0o700 }).then(() => folder);
    } catch {}
    throw new ToolError(
      'The export folder cannot be used. Set "exportFolder" to one that this user can write to.',
    );
  }

  /** The caller's export of that name, unless it has expired. */
  async find(caller: Caller, source: string, name: string) {
    if (!EXPORT_FILE.test(name) || !(await this.#isSafe())) return undefined;
    const path = join(this.#folderOf(caller, source), name);
    const stats = await lstat(path).catch(() => undefined);
    return stats?.isFile() && !this.#expired(stats.mtimeMs)
      ? { path, size: stats.size }
      : undefined;
  }

  /** Deletes what has expired and then, while there is too much, the oldest of whoever has most. */
  async sweep(): Promise<void> {
    if (!(await this.#isSafe())) return;
    const kept = new Set<{ path: string; owner: string; size: number }>();
    for (const file of await this.#all()) {
      if (this.#expired(file.modified)) await remove(file.path);
      else if (!file.path.endsWith('.partial')) kept.add(file);
    }
    const room = this.limits.bytes * FULL_FILES;
    // Each file counts for a least size, which bounds their number too.
    const weightOf = ({ size }: { size: number }) => Math.max(size, room / MAX_FILES);
    let total = kept.values().reduce((sum, file) => sum + weightOf(file), 0);
    while (total > room) {
      const oldest = nextToEvict([...kept], { callerOf: ({ owner }) => owner, weightOf });
      if (!oldest) return;
      kept.delete(oldest);
      total -= weightOf(oldest);
      await remove(oldest.path);
    }
  }

  /** Oldest first. */
  async #all() {
    const files = [];
    for (const folder of (await namesIn(this.#root)).filter((name) => OWNER_FOLDER.test(name))) {
      const names = await namesIn(join(this.#root, folder));
      for (const name of names.filter((one) => EXPORT_FILE.test(one))) {
        const path = join(this.#root, folder, name);
        const stats = await lstat(path).catch(() => undefined);
        const owner = folder.slice(0, -8);
        if (stats) files.push({ path, owner, size: stats.size, modified: stats.mtimeMs });
      }
    }
    return files.sort((a, b) => a.modified - b.modified);
  }

  #expired(modified: number) {
    return Date.now() - modified > this.limits.hours * 3_600_000;
  }

  #folderOf({ id }: Caller, source: string) {
    const owner = hash('sha256', id).slice(0, 16);
    return join(this.#root, `exports-${owner}${hash('sha256', source).slice(0, 8)}`);
  }

  /** Another user of the machine could have made the default folder first. */
  async #isSafe() {
    if (this.limits.folder) return true;
    const stats = await lstat(this.#root).catch(() => undefined);
    return Boolean(stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid));
  }
}
