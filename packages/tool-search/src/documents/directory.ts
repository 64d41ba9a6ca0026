import { type FSWatcher, lstatSync, readdirSync, watch } from 'node:fs';
import { extname, join } from 'node:path';
import { formatOfName } from './formats.ts';
import { IgnoreRules } from './ignore-rules.ts';
import type { ListedFile } from './jobs.ts';

/** What the directories of all folders share. */
export interface Tree {
  readonly files: Map<string, ListedFile>;
  readonly directories: Map<string, Directory>;
  /** Whether the limits leave room for one more file of this size, or one more directory. */
  hasRoom(size: number): boolean;
  /** Lists a file, or with `undefined` drops it. */
  list(path: string, file: ListedFile | undefined): void;
  /** Hears that a directory needs another scan. */
  touched(directory: Directory): void;
}

// Office keeps a `~$` file beside each document that is open.
const HIDDEN = /^(?:\.|~\$)/;
const TOO_MUCH = 'The folders are past the size limits, so part of this one is left out.';

/** One watched directory. Dotfiles, git-ignored files and links never enter it. */
export class Directory {
  /** Why it is not fully listed. */
  problem?: string;
  /** How many of its files are of each kind that is not read. */
  readonly skipped = new Map<string, number>();
  #files = new Set<string>();
  #children = new Map<string, Directory>();
  #rules?: IgnoreRules;
  #watcher?: FSWatcher;
  #identity = '';
  private readonly tree: Tree;
  readonly path: string;
  readonly name: string;
  private readonly parent?: Directory;

  constructor(tree: Tree, path: string, name: string, parent?: Directory) {
    this.tree = tree;
    this.path = path;
    this.name = name;
    this.parent = parent;
    tree.directories.set(path, this);
  }

  /** Whether it has no watcher, for instance when the system is out of watches. */
  get unwatched() {
    return !this.#watcher;
  }

  /** Brings its files up to date; with `deep`, those of its subdirectories too. */
  scan(deep: boolean): void {
    this.problem = undefined;
    this.skipped.clear();
    try {
      const replaced = this.#watch();
      const outer = (this.parent && this.parent.#rules) ?? IgnoreRules.above(this.path);
      const rules = outer.enter(this.path);
      const rulesChanged = rules.source !== this.#rules?.source;
      this.#rules = rules;
      this.#list(rules, deep || replaced || rulesChanged);
    } catch (error) {
      this.#empty();
      const code = error instanceof Error && 'code' in error ? String(error.code) : 'ENOTDIR';
      this.problem = `The folder cannot be opened (${code}).`;
    }
  }

  /** Watches before listing, so that no change falls between. True if it is a new directory. */
  #watch() {
    const stats = lstatSync(this.path);
    if (!stats.isDirectory()) throw new Error('Not a directory.');
    const identity = `${stats.ino} ${stats.birthtimeMs}`;
    const replaced = identity !== this.#identity;
    this.#identity = identity;
    if (replaced) this.#unwatch();
    try {
      this.#watcher ??= watch(this.path, () => this.tree.touched(this)).on('error', () =>
        this.#unwatch(),
      );
    } catch {
      // It stays unwatched, and is scanned before each search instead.
    }
    return replaced;
  }

  #unwatch() {
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  #list(rules: IgnoreRules, deep: boolean) {
    const seen = new Set<string>();
    for (const entry of readdirSync(this.path, { withFileTypes: true })) {
      const path = join(this.path, entry.name);
      if (HIDDEN.test(entry.name) || rules.ignores(path, entry.isDirectory())) continue;
      if (entry.isSymbolicLink()) this.#skip('symbolic link');
      if (entry.isDirectory()) this.#listDirectory(path, entry.name, deep);
      else if (!entry.isFile() || !this.#listFile(path, entry.name)) continue;
      seen.add(entry.isDirectory() ? `${path}/` : path);
    }
    this.#dropAllBut(seen);
  }

  #listDirectory(path: string, name: string, deep: boolean) {
    const known = this.#children.get(path);
    if (known && deep) known.scan(true);
    // One that is known but is not our child is a configured folder of its own.
    if (this.tree.directories.has(path)) return;
    if (!this.tree.hasRoom(0)) {
      this.problem = TOO_MUCH;
      return;
    }
    const child = new Directory(this.tree, path, `${this.name}/${name}`, this);
    this.#children.set(path, child);
    child.scan(true);
  }

  #listFile(path: string, name: string) {
    const format = formatOfName(name);
    if (!format)
      this.#skip(/^\.\w{1,12}$/.exec(extname(name).toLowerCase())?.[0] ?? 'without extension');
    const stats = format && lstatSync(path, { throwIfNoEntry: false });
    if (format && !stats && name.includes('\uFFFD')) {
      this.problem = `The name of ${name} is not in UTF-8. Rename it.`;
    }
    if (!format || !stats) return false;
    const { size, mtimeMs: modifiedMs } = stats;
    const stamp = `${stats.ino} ${size} ${modifiedMs} ${stats.ctimeMs}`;
    const known = this.tree.files.get(path);
    if (known?.stamp === stamp) return true;
    if (!known && !this.tree.hasRoom(size)) {
      this.problem = TOO_MUCH;
      return false;
    }
    this.#files.add(path);
    this.tree.list(path, { path, name: `${this.name}/${name}`, format, size, modifiedMs, stamp });
    return true;
  }

  #skip(kind: string) {
    this.skipped.set(kind, (this.skipped.get(kind) ?? 0) + 1);
  }

  #dropAllBut(kept: ReadonlySet<string>) {
    for (const path of this.#files) {
      if (kept.has(path)) continue;
      this.#files.delete(path);
      this.tree.list(path, undefined);
    }
    for (const [path, child] of this.#children) {
      if (kept.has(`${path}/`)) continue;
      child.#empty();
      this.#children.delete(path);
      this.tree.directories.delete(path);
    }
  }

  #empty() {
    this.#unwatch();
    this.#dropAllBut(new Set());
  }
}
