import { realpathSync, statSync } from 'node:fs';
import { type ResolveHookSync, createRequire, registerHooks } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from '@plugdeck/core';
import { importPlugin, isPath, locatePlugin } from '../import-plugin.ts';
import { WatchedFiles } from './watched-files.ts';

/** One import of a local plugin. */
interface Load {
  /** Node never forgets a module, so each load adds its own query to its files' URLs. */
  query: string;
  files: WatchedFiles;
  /** Absent if the import failed, or a file has changed since. */
  plugin?: Plugin;
}

const { cache: commonJsCache } = createRequire(import.meta.url);

/** Imports local plugins so that they can be imported again, and watches the files of each. */
export class LocalPlugins {
  readonly #loads = new Map<string, Load>();
  readonly #onChange: () => void;
  #count = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Whether any plugin's file has changed since the last call. */
  changed(): boolean {
    const stale = [...this.#loads.values()].filter(({ files }) => files.changed());
    for (const load of stale) load.plugin = undefined;
    return stale.length > 0;
  }

  /** The plugin as its files now are: the same object as before, unless they have changed. */
  async current(key: string, folder: string): Promise<Plugin> {
    if (!isPath(key)) return importPlugin(key, folder);
    const old = this.#loads.get(key);
    if (old?.plugin) return old.plugin;
    if (this.#count === 0) registerHooks({ resolve: this.#resolve });
    // The old files stay watched: a load that fails may not get as far as the one to mend.
    const files = old?.files ?? new WatchedFiles(this.#onChange);
    const load: Load = { query: `?plugdeck=${++this.#count}`, files };
    this.#loads.set(key, load);
    for (const path of files.paths()) delete commonJsCache[path];
    const named = resolve(folder, key);
    files.add(named);
    load.plugin = await importPlugin(key, folder, () => {
      const url = locatePlugin(key, folder);
      files.add(realpathSync(fileURLToPath(url)));
      return url + load.query;
    });
    // A folder changes with every file that an editor leaves in it.
    if (statSync(named).isDirectory()) files.delete(named);
    return load.plugin;
  }

  /** Watches what a plugin's file imports or requires, and passes its load's query on. */
  readonly #resolve: ResolveHookSync = (specifier, context, next) => {
    const { parentURL = '', conditions } = context;
    if (!parentURL.startsWith('file:') || !/^[.#]/.test(specifier)) return next(specifier, context);
    // CommonJS files have no query, and several plugins may share one.
    const required = conditions.includes('require');
    const loads = [...this.#loads.values()].filter(({ query, files }) =>
      required ? files.has(fileURLToPath(parentURL)) : parentURL.endsWith(query),
    );
    const watch = (url: string | URL) =>
      loads.forEach(({ files }) => files.add(fileURLToPath(url)));
    try {
      const resolved = next(specifier, context);
      if (!resolved.url.startsWith('file:') || resolved.url.includes('?')) return resolved;
      watch(resolved.url);
      return required ? resolved : { ...resolved, url: resolved.url + (loads[0]?.query ?? '') };
    } catch (error) {
      // A file that is still missing is watched too.
      if (specifier.startsWith('.')) watch(new URL(specifier, parentURL));
      throw error;
    }
  };
}
