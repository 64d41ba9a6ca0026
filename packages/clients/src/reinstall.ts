// What a new entry keeps of the one that it replaces.
import { isRecord } from '@plugdeck/core/host';
import type { Entry } from './clients.ts';
import { gatewayAt, wordsOf } from './recognise.ts';
import { recordAt } from './values.ts';

const ADDRESS = ['type', 'url', 'httpUrl'];
const PROCESS = ['command', 'args', 'env', 'envFile', 'env_vars', 'cwd'];
const CREDENTIALS = ['headers', 'http_headers', 'env_http_headers', 'bearer_token_env_var'];

/** The old entry's arguments to the gateway, with `flags` laid over them. One may be a `--profile`. */
export function mergedArguments(old: Entry, flags: Record<string, string>): string[] {
  const words = wordsOf(old);
  const at = gatewayAt(words);
  const replaced = (word = '') => Object.hasOwn(flags, word);
  const kept = (at < 0 ? [] : words.slice(at + 1)).filter(
    (word, index, all) => !replaced(word.split('=')[0]) && !replaced(all[index - 1]),
  );
  return [...kept, ...Object.entries(flags).flat()];
}

/** The new entry, with what the user added to the old one. Credentials never move to another host. */
export function mergedEntry(old: Entry, entry: Entry): Entry {
  const originOf = ({ url, httpUrl }: Entry) => URL.parse(String(url ?? httpUrl))?.origin;
  const stale = [
    ...ADDRESS,
    ...('command' in entry ? [] : PROCESS),
    ...(originOf(entry) && originOf(entry) === originOf(old) ? [] : CREDENTIALS),
  ];
  const kept = Object.fromEntries(Object.entries(old).filter(([key]) => !stale.includes(key)));
  const laid = Object.entries(entry).map(([key, value]) => [
    key,
    isRecord(value) ? { ...recordAt(kept, [key]), ...value } : value,
  ]);
  return { ...kept, ...Object.fromEntries(laid) };
}
