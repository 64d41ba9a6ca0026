import { DUCKDB, POSTGRES, SQLITE, mysqlLexicon } from './lexicons.ts';
import { type Dialect, nextSemicolon } from './statement.ts';
import { type Token, is } from './tokens.ts';

/** The end of a routine whose body, if it has one, goes from the word `opening` to `; END`. */
const bodyFrom = (opening: string) => (tokens: readonly Token[], from: number) => {
  let end = nextSemicolon(tokens, from);
  const head = tokens.slice(from, end);
  const body = head.findLastIndex((token) => is(token, opening));
  if (body < 0 || is(head[body + 1], 'end')) return end;
  while (end < tokens.length && !is(tokens[end + 1], 'end')) end = nextSemicolon(tokens, end + 1);
  return end < tokens.length ? nextSemicolon(tokens, end + 1) : end;
};

const NO_TRANSACTION = "This cannot run inside a transaction. Use the database's own client.";

function unsupportedInPostgres(tokens: readonly Token[]) {
  const [first, second] = tokens;
  if (is(first, 'copy')) return 'COPY is not supported. Use INSERT.';
  const concurrent = tokens.some((token) => is(token, 'concurrently')) && !is(first, 'refresh');
  const standsAlone =
    is(first, 'vacuum', 'discard') ||
    (is(first, 'create', 'drop') && is(second, 'database', 'tablespace')) ||
    (is(first, 'alter', 'reindex') && is(second, 'system')) ||
    (is(first, 'reindex') && is(second, 'database', 'schema'));
  return concurrent || standsAlone ? NO_TRANSACTION : undefined;
}

function unsupportedInSqlite([first]: readonly Token[]) {
  if (is(first, 'attach', 'detach')) return 'A source is one file, so ATTACH is refused.';
  return is(first, 'vacuum') ? NO_TRANSACTION : undefined;
}

/** Whether a CREATE names a table in the schema that holds a connection's temporary ones. */
function createsIn(schema: string, tokens: readonly Token[]) {
  const dot = tokens.findIndex((token) => is(token, '.', '(', 'as', 'on'));
  return is(tokens[0], 'create') && is(tokens[dot], '.') && is(tokens[dot - 1], schema);
}

function setsUpPostgresSession(tokens: readonly Token[]) {
  if (is(tokens[0], 'set', 'lock', 'prepare', 'declare', 'listen')) return true;
  const into = is(tokens[0], 'select') ? tokens.findIndex((token) => is(token, 'into')) : -1;
  if (into < 0) return createsIn('pg_temp', tokens);
  const [kind, next] = tokens.slice(into + 1).filter((token) => !is(token, 'local', 'global'));
  // Alone, the word is the table's name.
  return is(kind, 'pg_temp') || (is(kind, 'temp', 'temporary') && !is(next, 'from', '.'));
}

function setsUpMysqlSession([first, ...rest]: readonly Token[]) {
  if (!is(first, 'set')) return is(first, 'use', 'lock', 'prepare', 'handler');
  const scope = rest[is(rest[0], '@') ? 2 : 0];
  return !is(scope, 'global', 'persist', 'persist_only', 'password', 'default', 'statement');
}

/** Pragmas whose argument names what to look at. For all others, an argument is a new value. */
export const INSPECTING_PRAGMAS = `table_info table_xinfo table_list index_list index_info
  index_xinfo foreign_key_list foreign_key_check integrity_check quick_check`.split(/\s+/);

// A pragma's value holds for one connection, except for these, which the file keeps or acts on.
const LASTING_PRAGMAS = ['user_version', 'application_id', 'optimize', 'incremental_vacuum'];

function setsUpSqliteSession(tokens: readonly Token[]) {
  const value = tokens.findIndex((token) => is(token, '=', '('));
  if (!is(tokens[0], 'pragma') || value < 0) return createsIn('temp', tokens);
  return !is(tokens[value - 1], ...LASTING_PRAGMAS, ...INSPECTING_PRAGMAS);
}

/** The SQL of each kind of source. */
export const DIALECTS = {
  postgres: {
    lexicon: POSTGRES,
    reads: ['select', 'with', 'values', 'table', 'explain', 'show'],
    placeholders: '$1, $2, …',
    setsUpSession: setsUpPostgresSession,
    unsupported: unsupportedInPostgres,
    endOfRoutine: bodyFrom('atomic'),
  },
  mysql: {
    lexicon: mysqlLexicon(),
    reads: ['select', 'with', 'values', 'table', 'explain', 'show', 'describe', 'desc', 'analyze'],
    placeholders: '?',
    setsUpSession: setsUpMysqlSession,
    // A body has many forms, so the server is left to refuse whatever follows it.
    endOfRoutine: (tokens) => tokens.length,
  },
  sqlite: {
    lexicon: SQLITE,
    reads: ['select', 'with', 'values', 'explain', 'pragma'],
    placeholders: '?',
    setsUpSession: setsUpSqliteSession,
    unsupported: unsupportedInSqlite,
    endOfRoutine: bodyFrom('begin'),
  },
  files: {
    lexicon: DUCKDB,
    reads: 'select with from values table explain show describe summarize pivot unpivot'.split(' '),
    placeholders: '?',
    setsUpSession: () => false,
  },
} satisfies Record<string, Dialect>;
