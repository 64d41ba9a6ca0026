import { POSTGRES, SQLITE, mysqlLexicon } from './lexicons.js';
import { type Dialect, nextSemicolon } from './statement.js';
import { type Token, is } from './tokens.js';

/** SQLite ignores whatever follows the first statement, so a trigger's end is found here. */
function endOfSqliteCreate(tokens: readonly Token[]) {
  if (!is(tokens[is(tokens[1], 'temp', 'temporary') ? 2 : 1], 'trigger')) {
    return nextSemicolon(tokens);
  }
  const end = tokens.findIndex((token, at) => is(token, 'end') && is(tokens[at - 1], ';'));
  return end < 0 ? tokens.length : end + 1;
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
  if (!is(tokens[0], 'pragma') || value < 0) return false;
  return !is(tokens[value - 1], ...LASTING_PRAGMAS, ...INSPECTING_PRAGMAS);
}

/** The SQL of each kind of source. */
export const DIALECTS = {
  postgres: {
    lexicon: POSTGRES,
    reads: ['select', 'with', 'values', 'table', 'explain', 'show'],
    placeholders: '$1, $2, …',
    setsUpSession: ([first]) => is(first, 'set', 'lock', 'prepare', 'declare', 'listen'),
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
} satisfies Record<string, Dialect>;
