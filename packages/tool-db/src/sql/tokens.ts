import { ToolError } from '@plugdeck/core/worker';

/** A piece of a statement. Comments and white space make none. */
export interface Token {
  /** A `word` is a keyword or a bare name; a `name` was quoted; a `value` is a string or number. */
  kind: 'word' | 'name' | 'value' | 'placeholder' | 'symbol';
  /** A word in lower case, a name without its quotes, anything else as written. */
  text: string;
  start: number;
  end: number;
}

/** One lexical form. `opens` is sticky; `closes` finds the end of a form that can be long. */
export interface Rule {
  kind: Token['kind'] | 'blank' | 'refused';
  opens: RegExp;
  /** The index after the form, or -1 if it never ends. `from` is the index after `opening`. */
  closes?(sql: string, from: number, opening: string): number;
  /** Why a `refused` form is not accepted. */
  reason?: string;
}

/** How one engine splits text into tokens: the first rule that matches wins. */
export type Lexicon = readonly Rule[];

function match(sql: string, start: number, lexicon: Lexicon): [Rule['kind'], number] {
  for (const rule of lexicon) {
    rule.opens.lastIndex = start;
    if (!rule.opens.test(sql)) continue;
    if (rule.kind === 'refused') throw new ToolError(`Refused: ${rule.reason}`);
    const from = rule.opens.lastIndex;
    const end = rule.closes?.(sql, from, sql.slice(start, from)) ?? from;
    if (end >= 0) return [rule.kind, end];
    throw new ToolError(
      `Syntax error: the ${sql.slice(start, from)} at position ${start + 1} is never closed.`,
    );
  }
  return ['symbol', start + 1];
}

function textOf(kind: Token['kind'], written: string) {
  // Engines fold the case of ASCII letters only.
  if (kind === 'word') return written.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  if (kind !== 'name') return written;
  const quote = written.slice(-1);
  return written.slice(1, -1).replaceAll(quote + quote, quote);
}

/** Splits `sql` as the engine will, in linear time. */
export function tokenize(sql: string, lexicon: Lexicon): Token[] {
  // Engines stop reading at a NUL, so they would run something other than what was checked.
  if (sql.includes('\0')) throw new ToolError('The statement contains a NUL character.');
  const tokens: Token[] = [];
  for (let start = 0; start < sql.length;) {
    const [kind, end] = match(sql, start, lexicon);
    if (kind !== 'blank' && kind !== 'refused') {
      tokens.push({ kind, text: textOf(kind, sql.slice(start, end)), start, end });
    }
    start = end;
  }
  return tokens;
}

/** Whether `token` is one of these keywords or symbols, and not a quoted name or a string. */
export function is(token: Token | undefined, ...texts: string[]): boolean {
  return (token?.kind === 'word' || token?.kind === 'symbol') && texts.includes(token.text);
}

/** Whether these two keywords stand in a row anywhere. */
export const hasPair = (tokens: readonly Token[], first: string, second: string): boolean =>
  tokens.some((token, at) => is(token, first) && is(tokens[at + 1], second));

/** The lexicon for text that the server gave and that is never run, so that nothing is refused. */
export const lenient = (lexicon: Lexicon): Lexicon =>
  lexicon.filter(({ kind }) => kind !== 'refused');
