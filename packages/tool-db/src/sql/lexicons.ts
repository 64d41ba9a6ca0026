import type { Lexicon, Rule } from './tokens.ts';

/** Ends at `quote`, which stands for itself when doubled or, with `backslash`, escaped. */
const closedBy =
  (quote: string, backslash = false) =>
  (sql: string, from: number) => {
    for (let at = from; at < sql.length; at++) {
      if (backslash && sql[at] === '\\') at++;
      else if (sql[at] === quote && sql[++at] !== quote) return at;
    }
    return -1;
  };

function after(closing: string, sql: string, from: number) {
  const at = sql.indexOf(closing, from);
  return at < 0 ? -1 : at + closing.length;
}

const space: Rule = { kind: 'blank', opens: /[ \t\n\r\f\v]+/y };
const word: Rule = { kind: 'word', opens: /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y };
const number: Rule = { kind: 'value', opens: /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy };
const string: Rule = { kind: 'value', opens: /'/y, closes: closedBy("'") };
const doubleQuoted: Rule = { kind: 'name', opens: /"/y, closes: closedBy('"') };
const backticked: Rule = { kind: 'name', opens: /`/y, closes: closedBy('`') };
const bracketed: Rule = { kind: 'name', opens: /\[/y, closes: closedBy(']') };
const comment: Rule = { kind: 'blank', opens: /\/\*/y, closes: (sql, at) => after('*/', sql, at) };

function nestedComment(sql: string, from: number) {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(sql);
    if (!mark) return -1;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

// A string goes on in the next quotes if only blanks with a line break lie between.
const CONTINUATION = /[ \t\f\v]*(?:--[^\n\r]*)?[\n\r](?:[ \t\n\r\f\v]|--[^\n\r]*[\n\r])*'/y;

function escapeString(sql: string, from: number) {
  for (let at = from; ; at = CONTINUATION.lastIndex) {
    const end = closedBy("'", true)(sql, at);
    CONTINUATION.lastIndex = end;
    if (end < 0 || !CONTINUATION.test(sql)) return end;
  }
}

/** PostgreSQL with `standard_conforming_strings` on, which each of our transactions sets. */
export const POSTGRES: Lexicon = [
  space,
  { kind: 'value', opens: /e'/iy, closes: escapeString },
  { kind: 'refused', opens: /u&"/iy, reason: 'write the name itself instead of U&"…".' },
  word,
  number,
  string,
  doubleQuoted,
  { kind: 'blank', opens: /--[^\n\r]*/y },
  { kind: 'blank', opens: /\/\*/y, closes: nestedComment },
  { kind: 'placeholder', opens: /\$\d+/y },
  {
    kind: 'value',
    opens: /\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y,
    closes: (sql, from, tag) => after(tag, sql, from),
  },
];

/** DuckDB, which quotes as PostgreSQL does. */
export const DUCKDB: Lexicon = [...POSTGRES, { kind: 'placeholder', opens: /\?\d*/y }];

/** MySQL and MariaDB, whose quoting depends on `sql_mode`. */
export function mysqlLexicon(sqlMode = ''): Lexicon {
  const modes = sqlMode.split(',');
  const backslash = !modes.includes('NO_BACKSLASH_ESCAPES');
  return [
    space,
    word,
    number,
    { kind: 'value', opens: /'/y, closes: closedBy("'", backslash) },
    modes.includes('ANSI_QUOTES')
      ? doubleQuoted
      : { kind: 'value', opens: /"/y, closes: closedBy('"', backslash) },
    backticked,
    ...(modes.includes('MSSQL') ? [bracketed] : []),
    // Two dashes open a comment only before a space or a control character.
    { kind: 'blank', opens: /(?:#|--(?![!-~\u0080-\uffff]))[^\n]*/y },
    {
      kind: 'refused',
      opens: /\/\*M?!/y,
      reason: 'the server runs what is inside /*! … */. Write it without the comment marks.',
    },
    comment,
    { kind: 'placeholder', opens: /\?/y },
    { kind: 'refused', opens: /\\/y, reason: 'there is a backslash outside a string.' },
    // Newer servers read $tag$…$tag$ as a string, and older ones as a name.
    {
      kind: 'refused',
      opens: /\$[\w\u0080-\uffff]*\$/y,
      reason: "quote strings with ' and names with ` instead of $…$.",
    },
    { kind: 'word', opens: /\$[\w$\u0080-\uffff]*/y },
  ];
}

/** SQLite. */
export const SQLITE: Lexicon = [
  space,
  word,
  number,
  string,
  doubleQuoted,
  backticked,
  { ...bracketed, closes: (sql, from) => after(']', sql, from) },
  { kind: 'blank', opens: /--[^\n]*/y },
  comment,
  { kind: 'placeholder', opens: /\?\d*|[:@$][\w$\u0080-\uffff]+/y },
];
