import { posix } from 'node:path';
import { unescape } from 'node:querystring';

// No server decodes more often than this, and a URI that still holds escapes then is refused.
const DECODINGS = 4;
// Each reading of a URI is tested against each pattern, so a longer one is refused.
const LONGEST_URI = 8192;

/** Tests whole texts against a pattern in which `*` stands for anything. It never backtracks. */
export function glob(pattern: string): (text: string) => boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let from = first.length;
    for (const part of middle) {
      const at = text.indexOf(part, from);
      if (at < 0) return false;
      from = at + part.length;
    }
    return text.length - last.length >= from && text.endsWith(last);
  };
}

/** A URI as it is written and after each round of percent-decoding, unless there are too many. */
export function decodings(uri: string): string[] | undefined {
  if (uri.length > LONGEST_URI) return undefined;
  const rounds = [uri];
  for (let text = uri; rounds.length <= DECODINGS + 1; rounds.push(text)) {
    if (text === (text = unescape(text))) return rounds;
  }
  return undefined;
}

/** A URI with its `.`, `..`, `\` and doubled `/` resolved, as a file system or URL parser would. */
function resolved(uri: string): string {
  const [, scheme = '', path = ''] = /^([^:/]*:(?:\/\/)?)?(.*)$/s.exec(uri) ?? [];
  return scheme + (path && posix.normalize(path.replaceAll('\\', '/')));
}

const REREADINGS: ((uri: string) => string)[] = [
  // Where two servers have one URI, the second gets `name+` before it. A view has it after `ui://`.
  (uri) => uri.replace(/^(ui:\/\/)?[a-z][\w.-]*\+/i, '$1'),
  (uri) => uri.replace(/[?#\0].*/s, '').trim(),
  (uri) => unescape(URL.parse(uri)?.href ?? uri),
  resolved,
  (uri) => uri.replace(/\/$/, ''),
];

/** Everything that a server might take these forms of a URI to mean. */
export const readings = (forms: string[]): string[] =>
  REREADINGS.reduce((all, reread) => [...new Set([...all, ...all.map(reread)])], forms);
