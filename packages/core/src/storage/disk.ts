import { hash } from 'node:crypto';
import { glob, mkdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import type { Storage } from './records.ts';

const FIRST_SWEEP_MS = 5000;
const SWEEP_MS = 600_000;
// A file that is still being written has no expiry yet.
const WRITING_MS = 60_000;

// env-paths reads the variable only on Linux, and it is the one way to move this folder.
function dataFolder() {
  const home = process.env.XDG_DATA_HOME;
  return home ? join(home, 'plugdeck') : envPaths('plugdeck', { suffix: '' }).data;
}

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}

/** Keeps each text in a file that only this user can read. Its modification time is its expiry. */
export class DiskStorage implements Storage {
  readonly #scope: string;
  readonly #folder: string;
  readonly #changes = new Map<string, Promise<void>>();

  /** A user's servers share the folder. Each sees only what was stored under its own `scope`. */
  constructor(scope: string, folder = join(dataFolder(), 'state')) {
    this.#scope = scope;
    this.#folder = folder;
    this.#sweepIn(FIRST_SWEEP_MS);
  }

  async get(kind: string, key: string): Promise<string | undefined> {
    const path = this.#pathOf(kind, key);
    await Promise.allSettled([this.#changes.get(path)]);
    const file = await stat(path).catch(ignoreMissing);
    if (!file || file.mtimeMs <= Date.now()) return undefined;
    return readFile(path, 'utf8').catch(ignoreMissing);
  }

  set(kind: string, key: string, text: string, ms: number): Promise<void> {
    const path = this.#pathOf(kind, key);
    const draft = `${path}.${process.pid}`;
    const expiry = new Date(Date.now() + ms);
    return this.#inTurn(path, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      try {
        await writeFile(draft, text, { mode: 0o600 });
        await utimes(draft, expiry, expiry);
        await rename(draft, path);
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    });
  }

  delete(kind: string, key: string): Promise<void> {
    const path = this.#pathOf(kind, key);
    return this.#inTurn(path, () => rm(path, { force: true }));
  }

  /** Deletes the files that have expired, under any scope. */
  async sweep(): Promise<void> {
    for await (const name of glob('*/*', { cwd: this.#folder })) {
      const path = join(this.#folder, name);
      const file = await stat(path).catch(ignoreMissing);
      if (file && file.mtimeMs < Date.now() - WRITING_MS) await rm(path, { force: true });
    }
  }

  // A sweep that fails is made up for by the next. Nothing expired is read in the meantime.
  #sweepIn(ms: number) {
    const again = () => this.#sweepIn(SWEEP_MS);
    setTimeout(() => void this.sweep().then(again, again), ms).unref();
  }

  #pathOf(kind: string, key: string) {
    return join(this.#folder, kind, `${hash('sha256', `${this.#scope}\n${key}`)}.json`);
  }

  #inTurn(path: string, change: () => Promise<void>) {
    const done = (this.#changes.get(path) ?? Promise.resolve())
      .then(change, change)
      .finally(() => this.#changes.get(path) === done && this.#changes.delete(path));
    this.#changes.set(path, done);
    return done;
  }
}
