import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Directory, type Tree } from './directory.ts';
import type { ListedFile } from './jobs.ts';

const MAX_ENTRIES = 200_000;
const MAX_BYTES = 4e9;
const SETTLE_MS = 300;
// Network drives and some container mounts accept a watch and then report nothing.
const TRUST_WATCHES_MS = 60_000;

// A file past every size limit is never read, so it takes no room.
const roomFor = (size = 0) => (size > 50e6 ? 0 : size);

function realPath(path: string) {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** The documents in the configured folders, kept current. Nothing else can be searched or read. */
export class Folders implements Tree {
  readonly files = new Map<string, ListedFile>();
  readonly directories = new Map<string, Directory>();
  readonly #roots: Directory[] = [];
  readonly #touched = new Set<Directory>();
  #timer?: NodeJS.Timeout;
  #scannedAt = 0;
  #bytes = 0;
  private readonly changed: (path: string, file: ListedFile | undefined) => void;

  constructor(paths: string[], changed: (path: string, file: ListedFile | undefined) => void) {
    this.changed = changed;
    for (const path of paths) {
      const real = realPath(path) ?? path;
      if (this.directories.has(real)) continue;
      const base = basename(path) || 'root';
      let name = base;
      for (let n = 2; this.#roots.some((root) => root.name === name); n++) name = `${base}-${n}`;
      this.#roots.push(new Directory(this, real, name));
    }
  }

  hasRoom(size: number) {
    const entries = this.files.size + this.directories.size;
    return entries < MAX_ENTRIES && this.#bytes + roomFor(size) <= MAX_BYTES;
  }

  list(path: string, file: ListedFile | undefined) {
    this.#bytes += roomFor(file?.size) - roomFor(this.files.get(path)?.size);
    if (file) this.files.set(path, file);
    else this.files.delete(path);
    this.changed(path, file);
  }

  touched(directory: Directory) {
    this.#touched.add(directory);
    this.#timer ??= setTimeout(() => this.#scanTouched(), SETTLE_MS);
  }

  /** Takes in every change made so far. */
  refresh() {
    if (Date.now() - this.#scannedAt > TRUST_WATCHES_MS) {
      this.#touched.clear();
      for (const root of this.#roots) root.scan(true);
      this.#scannedAt = Date.now();
      return;
    }
    for (const directory of this.directories.values()) {
      if (directory.deaf) this.#touched.add(directory);
    }
    this.#scanTouched();
  }

  /** The listed file that `typed` leads to: by its name, from a folder, or as an absolute path. */
  find(typed: string): ListedFile | undefined {
    const named = this.#roots
      .filter(({ name }) => typed.startsWith(`${name}/`))
      .map(({ path, name }) => resolve(path, typed.slice(name.length + 1)));
    const found = [...named, ...this.#roots.map(({ path }) => resolve(path, typed))]
      // On Windows, merely resolving \\host\share would contact that host.
      .filter((path) => !path.startsWith('\\\\') || this.files.has(path))
      .map((path) => this.files.get(realPath(path) ?? ''))
      .find((file) => file !== undefined);
    // A name from a Mac has its accents apart from their letters, and is typed back with them joined.
    const joined = typed.normalize();
    return found ?? [...this.files.values()].find(({ name }) => name.normalize() === joined);
  }

  /** The directories that are not fully listed, each with its reason. */
  problems(): string[] {
    const troubled = [...this.directories.values()].filter(({ problem }) => problem);
    return troubled.map(({ name, problem }) => `${name}/: ${problem}`);
  }

  #scanTouched() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const directory of this.#touched) {
      if (this.directories.get(directory.path) === directory) directory.scan(false);
    }
    this.#touched.clear();
  }
}
