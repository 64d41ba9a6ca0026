import { statSync } from 'node:fs';
import { watchPath } from '@plugdeck/core';

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${size} ${ino} ${mtimeMs}`;
  } catch {
    return '';
  }
}

/** A set of watched files. `onChange` says that one may have changed, and `changed` whether it has. */
export class WatchedFiles {
  readonly #files = new Map<string, { stamp: string; stop: () => void }>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  add(path: string): void {
    this.#files.getOrInsertComputed(path, () => ({
      stamp: stampOf(path),
      stop: watchPath(path, this.#onChange, { intervalMs: 200, depth: 0 }),
    }));
  }

  delete(path: string): void {
    this.#files.get(path)?.stop();
    this.#files.delete(path);
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  paths(): Iterable<string> {
    return this.#files.keys();
  }

  /** Whether any file differs from what it was at the last call, or when it was added. */
  changed(): boolean {
    const changed = [...this.#files].filter(
      ([path, file]) => file.stamp !== (file.stamp = stampOf(path)),
    );
    return changed.length > 0;
  }
}
