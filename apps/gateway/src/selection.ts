import { builtIns } from './built-ins.ts';
import type { Config } from './config.ts';

/** A plugin to load. */
export interface Selected {
  key: string;
  /** Its entry in the config. */
  entry: unknown;
  /** Whether the config or a flag asks for it. */
  named: boolean;
  /** Where its key resolves from. */
  folder: string;
}

/** The keys in the value of `--plugins`. */
export const commaList = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);

/** The plugins to load, in order: those that `--plugins` lists, else all that are not turned off. */
export function selectPlugins(
  { plugins, mcpServers }: Config,
  folder: string,
  only?: string[],
): Selected[] {
  const configured = (key: string) => Object.hasOwn(plugins, key);
  const all = [...Object.keys(builtIns), ...Object.keys(plugins)];
  const listed = only?.filter((key) => configured(key) || !Object.hasOwn(mcpServers, key));
  return [...new Set(listed ?? all.filter((key) => plugins[key] !== false))].map((key) => ({
    key,
    entry: plugins[key],
    named: only !== undefined || configured(key),
    folder: configured(key) ? folder : process.cwd(),
  }));
}
