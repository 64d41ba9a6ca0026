import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { POSTGRES, SQLITE, mysqlLexicon } from './lexicons.ts';
import { tokenize } from './tokens.ts';

const pieces = [...Array.from('\'"`\\;$#-/*![] \n\ra1.é'), '--', '/*', '*/'];
const nasty = fc.string({ unit: fc.constantFrom(...pieces) });
const doubled = (quote) => (text) => quote + text.replaceAll(quote, quote + quote) + quote;
const escaped = (text) => `'${text.replace(/['\\]/g, '\\$&')}'`;

test.for([
  ['a PostgreSQL string', POSTGRES, doubled("'")],
  ['a PostgreSQL E string', POSTGRES, (text) => `E${escaped(text)}`],
  ['a continued E string', POSTGRES, (text) => `E'a' -- '\n${escaped(text)}`],
  ['a dollar string', POSTGRES, (text) => `$tag$${text}$tag$`],
  ['a PostgreSQL name', POSTGRES, doubled('"')],
  ['a MySQL string', mysqlLexicon(), escaped],
  ['a MySQL string without escapes', mysqlLexicon('NO_BACKSLASH_ESCAPES'), doubled("'")],
  ['a MySQL name', mysqlLexicon(), doubled('`')],
  ['a MySQL ANSI name', mysqlLexicon('ANSI_QUOTES'), doubled('"')],
  ['a SQLite string', SQLITE, doubled("'")],
])('%s is one token, whatever it holds', async ([, lexicon, quote]) => {
  await fc.assert(
    fc.property(nasty, (text) => {
      const [, quoted, ...rest] = tokenize(`SELECT ${quote(text)};DROP`, lexicon);
      expect(quoted.text).toBe(quoted.kind === 'name' ? text : quote(text));
      expect(rest.map((token) => token.text)).toEqual([';', 'drop']);
    }),
    { seed: 1 },
  );
});

test.for(["'a", '"a', '/* /* */', '$x$ $y$', "E'\\'"])('%s is reported as never closed', (sql) => {
  expect(() => tokenize(`select ${sql}`, POSTGRES)).toThrow('at position 8 is never closed');
});

test('long runs of one form need no deep recursion', () => {
  const blanks = `E'a'${'\n--'.repeat(60_000)}`;
  const nested = `${'/*'.repeat(50_000)}${'*/'.repeat(50_000)}1`;
  for (const sql of [blanks, nested, `'${"''".repeat(99_000)}'`]) {
    expect(tokenize(sql, POSTGRES)).toHaveLength(1);
  }
});
