import { ToolError } from '@plugdeck/core';
import * as z from 'zod';
import type { Select } from '../schema/catalog.ts';
import type { Statement } from '../sql/script.ts';
import { type Lexicon, type Token, hasPair, is, lenient, tokenize } from '../sql/tokens.ts';
import { changesRows } from '../sql/verbs.ts';

const WRITES = ['insert', 'replace', 'update', 'delete'];
const AFTER_TABLES = ['set', 'values', 'value', 'select', 'where', 'returning', ';'];

// Names are matched loosely: in the current database, or in any whose name stands beside them.
const named = (schema: string, name: string, marks: string) =>
  `lower(${name}) in (${marks}) and (${schema} = database() or lower(${schema}) in (${marks}))`;

const questions = (marks: string) => [
  `select table_name as name, engine as engine from information_schema.tables
    where ${named('table_schema', 'table_name', marks)} and engine in
      (select engine from information_schema.engines where transactions <> 'YES')`,
  `select table_name as name, view_definition as view from information_schema.views
    where ${named('table_schema', 'table_name', marks)}`,
  `select trigger_name as name, action_statement as body, trigger_schema as owner
    from information_schema.triggers where ${named('event_object_schema', 'event_object_table', marks)}`,
  `select routine_name as name, routine_definition as body, routine_schema as owner
    from information_schema.routines where ${named('routine_schema', 'routine_name', marks)}`,
];
const maybe = z.string().optional();
const answerRow = z.object({
  name: z.string(),
  engine: maybe,
  view: maybe,
  body: maybe,
  owner: maybe,
});

const isName = ({ kind }: Token) => kind === 'word' || kind === 'name';

/** The names that may stand for a table that is written to, or for a routine that is called. */
function targetsOf(tokens: readonly Token[]) {
  let inTarget = false;
  return tokens.filter((token, at) => {
    const isCall = is(tokens[at + 1], '(');
    if (is(token, ...WRITES) && !isCall && !is(tokens[at - 1], 'key', 'for')) inTarget = true;
    else if (is(token, ...AFTER_TABLES)) inTarget = false;
    const qualifiesCall = is(tokens[at + 1], '.') && is(tokens[at + 3], '(');
    return isName(token) && (inTarget || isCall || qualifiesCall || is(tokens[at - 1], 'call'));
  });
}

/** A table without transactions that the statements write to, through views, triggers or routines. */
async function findUntransacted(
  select: Select,
  statements: readonly Statement[],
  lexicon: Lexicon,
) {
  const textsOf = (tokens: readonly Token[]) => tokens.map(({ text }) => text.toLowerCase());
  const names = new Set(statements.flatMap(({ tokens }) => textsOf(targetsOf(tokens))));
  for (let known = 0; known < names.size;) {
    known = names.size;
    const asked = [...names];
    for (const sql of questions(asked.map(() => '?').join())) {
      for (const row of await select(answerRow, sql, ...asked, ...asked)) {
        if (row.engine) return row;
        const tokens = tokenize(row.view ?? row.body ?? '', lenient(lexicon));
        for (const name of textsOf(row.view ? tokens.filter(isName) : targetsOf(tokens)))
          names.add(name);
        if (row.owner) names.add(row.owner.toLowerCase());
      }
    }
  }
  return undefined;
}

/** Refuses statements that the server could not roll back. */
export async function refuseIrreversible(
  select: Select,
  statements: readonly Statement[],
  lexicon: Lexicon,
): Promise<void> {
  const advice = 'It can run only alone, without dryRun and expectRows. Nothing was run.';
  const other = statements.find(({ verb }) => !changesRows(verb) && verb !== 'select');
  if (other) {
    const keyword = other.verb.slice(0, 40).toUpperCase();
    throw new ToolError(
      `Refused: MySQL and MariaDB cannot be relied on to roll back ${keyword}. ${advice}`,
    );
  }
  if (
    statements.some(
      ({ tokens }) => hasPair(tokens, 'into', 'outfile') || hasPair(tokens, 'into', 'dumpfile'),
    )
  ) {
    throw new ToolError(`Refused: a rollback would leave the file that this writes. ${advice}`);
  }
  const table = await findUntransacted(select, statements, lexicon);
  if (!table) return;
  throw new ToolError(
    `Refused: this reaches ${table.name}, a ${table.engine} table, which cannot roll back. ${advice}`,
  );
}
