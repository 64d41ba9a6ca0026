import { DUCKDB, POSTGRES, SQLITE, mysqlLexicon } from './lexicons.ts';
import { type Dialect, nextSemicolon } from './statement.ts';
import { type Token, is } from './tokens.ts';

/** SQLite ignores whatever follows the first statement, so a trigger's end is found here. */
function endOfSqliteCreate(tokens: readonly Token[]) {
  if (!is(tokens[is(tokens[1], 'temp', 'temporary') ? 2 : 1], 'trigger')) {
    return nextSemicolon(tokens);
  }
  const end = tokens.findIndex((token, at) => is(token, 'end') && is(tokens[at - 1], ';'));
  return end < 0 ? tokens.length : end + 1;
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
  },
  mysql: {
    lexicon: mysqlLexicon(),
    reads: ['select', 'with', 'values', 'table', 'explain', 'show', 'describe', 'desc', 'analyze'],
    placeholders: '?',
    setsUpSession: setsUpMysqlSession,
  },
  sqlite: {
    lexicon: SQLITE,
    reads: ['select', 'with', 'values', 'explain', 'pragma'],
    placeholders: '?',
    setsUpSession: setsUpSqliteSession,
    endOfCreate: endOfSqliteCreate,
  },
  files: {
    lexicon: DUCKDB,
    reads: 'select with from values table explain show describe summarize pivot unpivot'.split(' '),
    placeholders: '?',
    setsUpSession: () => false,
  },
} satisfies Record<string, Dialect>;
