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

/** The SQL of each kind of source. */
export const DIALECTS = {
  postgres: {
    lexicon: POSTGRES,
    reads: ['select', 'with', 'values', 'table', 'explain', 'show'],
    placeholders: '$1, $2, …',
  },
  mysql: {
    lexicon: mysqlLexicon(),
    reads: ['select', 'with', 'values', 'table', 'explain', 'show', 'describe', 'desc', 'analyze'],
    placeholders: '?',
  },
  sqlite: {
    lexicon: SQLITE,
    reads: ['select', 'with', 'values', 'explain', 'pragma'],
    placeholders: '?',
    endOfCreate: endOfSqliteCreate,
  },
} satisfies Record<string, Dialect>;
