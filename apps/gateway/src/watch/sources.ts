import { realpathSync, statSync } from 'node:fs';
import { createRequire, register } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import type { Plugin } from '@plugdeck/core';
import { importPlugin, isPath, locatePlugin } from '../import-plugin.ts';

/** One import of a local plugin. */
interface Load {
  number: string;
  /** Each of its files, as it was when last looked at. */
  files: Map<string, string>;
  /** Absent if the import failed, or a file has changed since. */
  plugin?: Plugin;
}

const { cache } = createRequire(import.meta.url);

/** What tells one state of a file from the next. It starts with the size. */
export function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${size} ${ino} ${mtimeMs}`;
  } catch {
    return '';
  }
}

function note({ files }: Load, path: string) {
  if (!files.has(path)) files.set(path, stampOf(path));
}

/** Imports local plugins so that they can be imported again, and knows the files of each. */
export class Sources {
  readonly #loads = new Map<string, Load>();
  readonly #channel = new MessageChannel();
  #count = 0;

  /** Whether any local plugin's file has changed since the last look. */
  look(): boolean {
    this.#collect();
    let changed = false;
    for (const load of this.#loads.values()) {
      for (const [path, old] of load.files) {
        const stamp = stampOf(path);
        if (stamp === old) continue;
        load.files.set(path, stamp);
        load.plugin = undefined;
        changed = true;
      }
    }
    return changed;
  }

  /** The plugin as its files now are: the same object as before, unless they have changed. */
  async current(key: string, folder: string): Promise<Plugin> {
    if (!isPath(key)) return importPlugin(key, folder);
    const old = this.#loads.get(key);
    if (old?.plugin) return old.plugin;
    if (this.#count === 0) {
      const { port2 } = this.#channel;
      register(new URL('../dist/workers/fresh-imports.js', import.meta.url), {
        data: port2,
        transferList: [port2],
      });
    }
    // The old files stay watched: a load that fails may not get as far as the one to mend.
    const load: Load = { number: String(++this.#count), files: new Map(old?.files) };
    this.#loads.set(key, load);
    for (const path of load.files.keys()) delete cache[path];
    note(load, resolve(folder, key));
    try {
      return (load.plugin = await importPlugin(key, folder, async () => {
        const url = await locatePlugin(key, folder);
        note(load, realpathSync(fileURLToPath(url)));
        return `${url}?plugdeck=${load.number}`;
      }));
    } finally {
      // A folder changes with every file that an editor leaves in it.
      if (load.plugin && statSync(resolve(folder, key)).isDirectory())
        load.files.delete(resolve(folder, key));
      this.#collect();
    }
  }

  #collect() {
    const loads = [...this.#loads.values()];
    for (let report; (report = receiveMessageOnPort(this.#channel.port1));) {
      const [number, url] = report.message as [string, string];
      for (const load of loads) if (load.number === number) note(load, fileURLToPath(url));
    }
    // CommonJS files pass no hook, but say what they required.
    for (const load of loads) {
      for (const path of load.files.keys()) {
        for (const { filename } of cache[path]?.children ?? []) {
          if (!filename.includes('node_modules')) note(load, filename);
        }
      }
    }
  }
}
