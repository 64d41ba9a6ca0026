import type { Entry } from '../clients.ts';

// JSON's escapes are all TOML's too, but TOML wants DEL escaped as well.
const quoted = (text: string) => JSON.stringify(text).replaceAll('\x7f', '\\u007f');
const tomlKey = (key: string) => (/^[\w-]+$/.test(key) ? key : quoted(key));

/** A value on one line of TOML. */
export function tomlValue(value: unknown): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map(tomlValue).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  return `{ ${Object.entries(value).map(tomlPair).join(', ')} }`;
}

/** `key = value`, where a path gives a dotted key. */
export const tomlPair = ([key, value]: [string | string[], unknown]) =>
  `${[key].flat().map(tomlKey).join('.')} = ${tomlValue(value)}`;

/** A table with its header, without a final line break. */
export const tomlTable = (path: string[], entry: Entry) =>
  [`[${path.map(tomlKey).join('.')}]`, ...Object.entries(entry).map(tomlPair)].join('\n');
