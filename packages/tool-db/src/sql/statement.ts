import { ToolError } from '@plugdeck/core/worker';
import { NotReadOnly } from '../errors.ts';
import { type Lexicon, type Token, is, tokenize } from './tokens.ts';

/** What the checks need to know of an engine's SQL. */
export interface Dialect {
  lexicon: Lexicon;
  /** The keywords that a read-only statement can begin with. */
  reads: readonly string[];
  /** How placeholders are written, for error messages. */
  placeholders: string;
  /** Whether the statement only sets up a connection for later ones, as `USE` does. */
  setsUpSession?(tokens: readonly Token[]): boolean;
  /** Why a write of this kind cannot be run, if it cannot. */
  unsupported?(tokens: readonly Token[]): string | undefined;
  /** Where the CREATE at `from` ends, if it is that of a routine or trigger with a body. */
  endOfRoutine?(tokens: readonly Token[], from: number): number;
}

/** The index of the first semicolon from `from` on, or of the end. */
export function nextSemicolon(tokens: readonly Token[], from = 0): number {
  let at = from;
  while (at < tokens.length && !is(tokens[at], ';')) at++;
  return at;
}

/** Each placeholder's text, with the index of the parameter that it stands for. */
export function placeholdersOf(tokens: readonly Token[]): [text: string, index: number][] {
  const named = new Map<string, number>();
  let count = 0;
  return tokens
    .filter(({ kind }) => kind === 'placeholder')
    .map(({ text }) => {
      const index = /^.\d+$/.test(text) ? Number(text.slice(1)) - 1 : (named.get(text) ?? count);
      if (text !== '?') named.set(text, index);
      count = Math.max(count, index + 1);
      return [text, index];
    });
}

/** Refuses `params` unless there is one for each placeholder. */
export function checkParams(tokens: readonly Token[], given: number, dialect: Dialect): void {
  const wanted = placeholdersOf(tokens).reduce((count, [, at]) => Math.max(count, at + 1), 0);
  if (wanted === given) return;
  throw new ToolError(
    `The query takes ${wanted} parameter(s), but params has ${given}. Placeholders are written ${dialect.placeholders}.`,
  );
}

/** The tokens of a query, once it is known to be one reading statement with the right parameters. */
export function checkStatement(
  { sql, params }: { sql: string; params: readonly unknown[] },
  dialect: Dialect,
): Token[] {
  const all = tokenize(sql, dialect.lexicon);
  const first = all.find((token) => !is(token, '('));
  if (!first || is(first, ';')) throw new ToolError('The statement is empty, or begins with ";".');
  const end = nextSemicolon(all);
  if (all.slice(end).some((token) => !is(token, ';'))) {
    throw new ToolError('Refused: there is more than one statement. Send one in each call.');
  }
  if (!is(first, ...dialect.reads)) {
    const keyword = first.text.slice(0, 40).toUpperCase();
    const reads = dialect.reads.join(', ').toUpperCase();
    throw new NotReadOnly(`this begins with ${keyword}`, `Begin with one of ${reads}.`);
  }
  const tokens = all.slice(0, end);
  checkParams(tokens, params.length, dialect);
  return tokens;
}

/** Refuses `SELECT … INTO`, which writes a table, a file or a variable. */
export function refuseInto(tokens: readonly Token[]): void {
  // The word is reserved, so it can be a column only directly after a dot.
  const isColumn = (token: Token, before?: Token) => is(before, '.') && before?.end === token.start;
  if (tokens.some((token, at) => is(token, 'into') && !isColumn(token, tokens[at - 1]))) {
    throw new NotReadOnly('INTO writes a table, file or variable');
  }
}
