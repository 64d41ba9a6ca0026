import { realpathSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { ToolError } from '@plugdeck/core';
import { Directory, type Tree } from './directory.ts';
import type { ListedFile, Scope, Skipped } from './jobs.ts';
import { summarize } from './skipped.ts';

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
      if (directory.unwatched) this.#touched.add(directory);
    }
    this.#scanTouched();
  }

  /** The listed file that `typed` leads to. */
  find(typed: string): ListedFile | undefined {
    return this.#lookUp(typed, this.files);
  }

  /** The scope of the folder that a call names. Without one, everything is in scope. */
  scope(typed = ''): Scope | undefined {
    if (/^\.?\/?$/.test(typed)) return undefined;
    const { path } = this.#lookUp(typed.replace(/(?<=.)\/$/, ''), this.directories) ?? {};
    if (path) return (other) => other === path || other.startsWith(join(path, sep));
    const names = this.#roots.map(({ name }) => name).join(', ');
    throw new ToolError(
      `"${typed}" is not a folder within ${names}. Take the start of a path from list_documents.`,
    );
  }

  /** The directories that are not fully listed, each with its reason. */
  problems(scope?: Scope): string[] {
    const troubled = this.#directoriesIn(scope).filter(({ problem }) => problem);
    return Array.from(troubled, ({ name, problem }) => `${name}/: ${problem}`);
  }

  skipped(scope?: Scope): Skipped {
    const counts = new Map<string, number>();
    for (const { skipped } of this.#directoriesIn(scope)) {
      for (const [kind, count] of skipped) counts.set(kind, (counts.get(kind) ?? 0) + count);
    }
    return summarize(counts);
  }

  #directoriesIn(scope?: Scope) {
    return this.directories.values().filter(({ path }) => !scope || scope(path));
  }

  /** The entry that `typed` leads to: by its name, from a folder, or as an absolute path. */
  #lookUp<Entry extends { name: string }>(typed: string, entries: Map<string, Entry>) {
    const named = this.#roots
      .filter(({ name }) => `${typed}/`.startsWith(`${name}/`))
      .map(({ path, name }) => resolve(path, typed.slice(name.length + 1)));
    const found = [...named, ...this.#roots.map(({ path }) => resolve(path, typed))]
      // On Windows, merely resolving \\host\share would contact that host.
      .filter((path) => !path.startsWith('\\\\') || entries.has(path))
      .map((path) => entries.get(realPath(path) ?? ''))
      .find((entry) => entry !== undefined);
    // A name from a Mac has its accents apart from their letters, and is typed back with them joined.
    const joined = typed.normalize();
    return found ?? entries.values().find(({ name }) => name.normalize() === joined);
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
