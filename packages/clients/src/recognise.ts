import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { type Entry, SERVER_NAME } from './clients.ts';

// The bin, the package with or without a version, and the built script of a checkout or an install.
const BIN = /(?:^|[/\\])plugdeck(?:\.cmd|\.exe)?$/i;
const PACKAGE = /(?:^|\s)@plugdeck\/gateway(?:@\S*)?(?:\s|$)/;
const SCRIPT = /(?:@plugdeck|(?<checkout>apps))[/\\]gateway[/\\]dist[/\\]cli\.js$/;

function isScript(word: string) {
  const match = SCRIPT.exec(word);
  if (!match?.groups?.checkout) return match !== null;
  // Another project may have the same layout.
  const itsManifest = join(word, '../../package.json');
  if (!isAbsolute(word) || !existsSync(itsManifest)) return true;
  return readFileSync(itsManifest, 'utf8').includes('"@plugdeck/gateway"');
}

/** An entry's command and arguments. */
export const wordsOf = ({ command, args }: Entry): string[] =>
  [command, args].flat().filter((word) => typeof word === 'string');

/** The value of a flag among an entry's words, written with a space or with `=`. */
export const flagOf = (words: string[], flag: string): string | undefined =>
  words.findLast((_, index) => words[index - 1] === flag) ??
  words.findLast((word) => word.startsWith(`${flag}=`))?.slice(flag.length + 1);

/** Where the gateway stands among an entry's words, or -1. What follows it are its own arguments. */
export function gatewayAt(words: string[]): number {
  // A later word that ends in "plugdeck" is a folder, such as the one that a file server serves.
  const runs = (index: number) =>
    words.slice(1, index).every((word) => /^(?:[-/]\w?$|--|npx$|exec$|dlx$)/.test(word)) &&
    (index === 0 || /(?:^|[/\\])(?:node|npx|npm|pnpm|bunx|cmd)(?:\.\w+)?$/.test(words[0] ?? ''));
  return words.findLastIndex(
    (word, index) => (BIN.test(word) && runs(index)) || PACKAGE.test(word) || isScript(word),
  );
}

/** Whether an entry is the gateway, under whatever name. */
export const isGateway = (name: string, entry: Entry) =>
  name.toLowerCase() === SERVER_NAME || gatewayAt(wordsOf(entry)) >= 0;
