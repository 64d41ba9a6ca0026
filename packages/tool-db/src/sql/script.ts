import { ToolError } from '@plugdeck/core/worker';
import { type Dialect, checkParams, nextSemicolon, placeholdersOf } from './statement.ts';
import { type Token, is, tokenize } from './tokens.ts';
import { verbOf } from './verbs.ts';

/** One statement of a write. */
export interface Statement {
  sql: string;
  tokens: Token[];
  /** What it does, in lower case: `delete` for `WITH … DELETE`. */
  verb: string;
  /** Each placeholder's text, with its index in `params`. */
  placeholders: [text: string, index: number][];
  /** Those of the whole write. */
  params: readonly (string | number | boolean | null)[];
}

const MAX_STATEMENTS = 1000;
const TRANSACTION_CONTROL = 'begin start commit end rollback abort savepoint release xa'.split(' ');
const ROUTINES = ['function', 'procedure', 'trigger', 'event', 'package'];

/** Whether a routine or trigger is created at `from`. Its body may hold `;` and `$1` of its own. */
export function createsRoutine(tokens: readonly Token[], from = 0): boolean {
  if (!is(tokens[from], 'create')) return false;
  const head = tokens.slice(from, nextSemicolon(tokens, from));
  const kind = head.find((token) => is(token, ...ROUTINES, 'table', 'view', 'index', 'type', 'as'));
  return is(kind, ...ROUTINES);
}

/** The index of the first semicolon outside parentheses, in which a PostgreSQL rule has some. */
function endOfStatement(tokens: readonly Token[], from: number) {
  let depth = 0;
  for (let at = from; at < tokens.length; at++) {
    if (is(tokens[at], '(')) depth++;
    else if (is(tokens[at], ')')) depth--;
    else if (is(tokens[at], ';') && depth <= 0) return at;
  }
  return tokens.length;
}

function split(sql: string, dialect: Dialect) {
  const tokens = tokenize(sql, dialect.lexicon);
  const texts: string[] = [];
  for (let from = 0, end = 0; from < tokens.length; from = end + 1) {
    const routineEnd = createsRoutine(tokens, from) && dialect.endOfRoutine?.(tokens, from);
    end = routineEnd || endOfStatement(tokens, from);
    if (end > from) texts.push(sql.slice(tokens[from - 1]?.end, tokens[end - 1]?.end));
    if (texts.length > MAX_STATEMENTS) {
      throw new ToolError(`Refused: a call takes at most ${MAX_STATEMENTS} statements.`);
    }
  }
  if (texts.length === 0) throw new ToolError('The statement is empty.');
  return texts;
}

function createsTemporary([first, ...rest]: readonly Token[]) {
  const kind = rest.find((token) => !is(token, 'or', 'replace', 'global', 'local'));
  return is(first, 'create') && is(kind, 'temp', 'temporary');
}

const setsUpTransaction = ([first, second]: readonly Token[]) =>
  is(first, 'lock') || (is(first, 'set') && is(second, 'local', 'constraints'));

function refuseUnsupported(tokens: readonly Token[], isLast: boolean, dialect: Dialect) {
  const first = tokens.find((token) => !is(token, '('));
  if (first && is(first, ...TRANSACTION_CONTROL)) {
    const keyword = first.text.toUpperCase();
    throw new ToolError(`Leave out ${keyword}: each call is one transaction already.`);
  }
  const reason = dialect.unsupported?.(tokens);
  if (reason) throw new ToolError(reason);
  if (!isLast && setsUpTransaction(tokens)) return;
  // Reported as done, it would leave the caller sure that later writes go somewhere else.
  if (createsTemporary(tokens) || dialect.setsUpSession?.(tokens)) {
    throw new ToolError(
      "Refused: each call starts afresh, so no setting, lock or temporary table reaches the next. To use another schema, write it before the table's name.",
    );
  }
}

/** The statements of a write, each of a supported kind. Placeholders count across all of them. */
export function checkScript(
  { sql, params }: Pick<Statement, 'sql' | 'params'>,
  dialect: Dialect,
): Statement[] {
  const parts = split(sql, dialect).map((text, at, { length }) => {
    const tokens = tokenize(text, dialect.lexicon);
    refuseUnsupported(tokens, at === length - 1, dialect);
    const own = createsRoutine(tokens) ? [] : tokens.filter(({ kind }) => kind === 'placeholder');
    return { text, tokens, own };
  });
  const all = parts.flatMap(({ own }) => own);
  checkParams(all, params.length, dialect);
  const unassigned = placeholdersOf(all);
  return parts.map(({ text, tokens, own }) => {
    const placeholders = unassigned.splice(0, own.length);
    return { sql: text, tokens, verb: verbOf(tokens), placeholders, params };
  });
}
