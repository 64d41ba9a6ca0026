import { existsSync, statSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { type Plugin, didYouMean, messageOf } from '@plugdeck/core';
import { StartupError, isPlugin, isRecord, parseJsonc, readTextFile } from '@plugdeck/core/host';
import { builtIns } from './built-ins.ts';

/** Whether a plugin's key is a path, not a package's name. */
export const isPath = (key: string) => /^\.\.?(?:[/\\]|$)/.test(key) || isAbsolute(key);

/** The module that a plugin's key names: a file, a package's folder, or an installed package. */
export function locatePlugin(key: string, folder: string): string {
  if (!isPath(key)) return locatePackage(key, folder);
  const path = resolve(folder, key);
  if (!existsSync(path))
    throw new StartupError(`There is no ${path}. Check the path, or build it.`);
  if (!statSync(path).isDirectory()) return pathToFileURL(path).href;
  const manifestPath = join(path, 'package.json');
  const { name, exports, main } = existsSync(manifestPath)
    ? parseJsonc(readTextFile(manifestPath), manifestPath)
    : {};
  if (exports && typeof name === 'string') return locatePackage(name, path);
  return locatePlugin(join(path, typeof main === 'string' ? main : 'index.js'), folder);
}

/** Resolves a package as an import in the module at `parentURL` would. Nothing if it is not there. */
function resolveFrom(parentURL: string, name: string) {
  const hooks = registerHooks({
    resolve: (specifier, context, next) => next(specifier, { ...context, parentURL }),
  });
  try {
    return import.meta.resolve(name);
  } catch (error) {
    if (messageOf(error).startsWith('Cannot find package')) return undefined;
    throw error;
  } finally {
    hooks.deregister();
  }
}

function locatePackage(name: string, folder: string) {
  const url =
    resolveFrom(pathToFileURL(join(folder, '/')).href, name) ?? resolveFrom(import.meta.url, name);
  if (url?.startsWith('file:') && !existsSync(fileURLToPath(url))) {
    throw new StartupError(`There is no ${fileURLToPath(url)}. Build it.`);
  }
  if (url) return url;
  throw new StartupError(
    `It is not a built-in or an installed package.${didYouMean(name, Object.keys(builtIns))} ` +
      `Install it in ${folder}, or start a path with "./".`,
  );
}

// Node's own words leave out where the mistake is, or what to do about it.
function hintFor(error: unknown) {
  if (!(error instanceof Error) || error instanceof StartupError) return '';
  if ('code' in error) return '';
  const own = new URL('.', import.meta.url).href;
  const place = error.stack?.match(/file:\/\/\S+:\d+:\d+/g)?.find((one) => !one.startsWith(own));
  if (place) return `, at ${place}`;
  return error instanceof SyntaxError ? '. For the line, run: node --check FILE' : '';
}

/** Imports the plugin that a key names. Paths and packages resolve from `folder`. */
export async function importPlugin(
  key: string,
  folder: string,
  locate = locatePlugin,
): Promise<Plugin> {
  const builtIn = Object.hasOwn(builtIns, key) ? builtIns[key] : undefined;
  if (builtIn) return builtIn;
  try {
    const module: { default?: unknown } = await import(locate(key, folder));
    // CommonJS compiled from a module has its default one level down.
    const plugin = [module.default, isRecord(module.default) && module.default.default].find(
      isPlugin,
    );
    if (plugin) return plugin;
    throw new StartupError('Its default export must be definePlugin({ name, register }).');
  } catch (error) {
    throw new StartupError(`Plugin "${key}" did not load. ${messageOf(error)}${hintFor(error)}`);
  }
}
