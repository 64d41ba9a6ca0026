import { ToolError } from '@plugdeck/core/worker';
import type { Job } from '../engine.ts';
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
  setsUpSession(tokens: readonly Token[]): boolean;
  /** Where a CREATE with a body of statements ends. Left out, the engine refuses what follows. */
  endOfCreate?(tokens: readonly Token[]): number;
}

const TRANSACTION_CONTROL = 'begin start commit end rollback abort savepoint release xa'.split(' ');

function createsTemporary([first, ...rest]: readonly Token[]) {
  const kind = rest.find((token) => !is(token, 'or', 'replace', 'global', 'local'));
  return is(first, 'create') && is(kind, 'temp', 'temporary');
}

/** The index of the first semicolon from `from` on, or of the end. */
export function nextSemicolon(tokens: readonly Token[], from = 0): number {
  const at = tokens.findIndex((token, index) => index >= from && is(token, ';'));
  return at < 0 ? tokens.length : at;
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

/** How many parameters the statement takes. */
export const parameterCount = (tokens: readonly Token[]): number =>
  placeholdersOf(tokens).reduce((count, [, index]) => Math.max(count, index + 1), 0);

/**
 * The tokens of the job's statement, once it is known to be a single one, of a kind that the job's
 * mode allows, with the right number of parameters.
 */
export function checkStatement(
  { mode, sql, params }: Omit<Job, 'caps'>,
  dialect: Dialect,
): Token[] {
  const all = tokenize(sql, dialect.lexicon);
  const first = all.find((token) => !is(token, '('));
  if (!first || is(first, ';')) throw new ToolError('The statement is empty, or begins with ";".');

  // The body of a function or trigger may hold semicolons and placeholders of its own.
  const creates = mode === 'write' && is(first, 'create');
  const end = creates ? (dialect.endOfCreate?.(all) ?? all.length) : nextSemicolon(all);
  if (all.slice(end).some((token) => !is(token, ';'))) {
    throw new ToolError('Refused: there is more than one statement. Send one in each call.');
  }
  const tokens = all.slice(0, end);

  const keyword = first.text.slice(0, 40).toUpperCase();
  if (mode === 'read' && !is(first, ...dialect.reads)) {
    const reads = dialect.reads.join(', ').toUpperCase();
    throw new NotReadOnly(`this begins with ${keyword}`, `Begin with one of ${reads}.`);
  }
  if (is(first, ...TRANSACTION_CONTROL)) {
    throw new ToolError(`Leave out ${keyword}: each call is one transaction already.`);
  }

  // Reported as done, it would leave the caller sure that later writes go somewhere else.
  if (mode === 'write' && (createsTemporary(tokens) || dialect.setsUpSession(tokens))) {
    throw new ToolError(
      "Refused: each call starts afresh, so no setting, lock or temporary table reaches the next. To use another schema, write it before the table's name.",
    );
  }

  const wanted = parameterCount(tokens);
  if (wanted !== params.length && !creates) {
    throw new ToolError(
      `The statement takes ${wanted} parameter(s), but params has ${params.length}. Placeholders are written ${dialect.placeholders}.`,
    );
  }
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

/** Whether the statement is of a kind that inserts, updates or deletes rows. */
export const changesRows = ([first]: readonly Token[]): boolean =>
  is(first, 'insert', 'replace', 'update', 'delete', 'with');
