import { ToolError, fenced, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Param } from '../engine.ts';
import { SqlError } from '../errors.ts';
import { schemaOfExtension } from '../postgres/extensions.ts';
import { CATALOG_CAPS, objectsOf } from '../schema/catalog.ts';
import type { Requester, Source } from '../source.ts';

/** A query, and the CREATE INDEX statements to try on it. Without any, some are searched for. */
export interface Trial {
  query: string;
  params: Param[];
  indexes: string[];
}

interface Candidate {
  table: string;
  columns: string[];
}

type Planner = (indexes: readonly string[], option?: string) => Promise<string[]>;

const MAX_CANDIDATES = 16;
const SEARCH_ROUNDS = 4;
// Another index, or another column in one, must bring the cost below this share.
const WORTHWHILE = 0.9;
const PLAN_CHARS = 8000;

const NAME = String.raw`(?:"(?:[^"]|"")+"|[\w$]+)`;
const SCAN = new RegExp(
  String.raw`^[ >-]*[\w ]*Scan .*?\bon (${NAME}\.(${NAME}))(?: (${NAME}))?  \(cost`,
);
const COLUMN = new RegExp(String.raw`(?<![\w$])(${NAME})\.(${NAME})`, 'g');

const costOf = ([top = '']: readonly string[]) =>
  Number(/\.\.([\d.]+) rows=\d+ width=\d+\)$/.exec(top)?.[1]);
const toSql = ({ table, columns }: Candidate) => `CREATE INDEX ON ${table} (${columns.join(', ')})`;

/** The columns that a verbose plan filters, joins or sorts by. */
function candidatesOf(plan: readonly string[]): Candidate[] {
  const tables = new Map<string | undefined, string>();
  for (const step of plan) {
    const [, table, name, alias = name] = SCAN.exec(step) ?? [];
    if (table) tables.set(alias, table);
  }
  const conditions = plan.filter((step) => /^[\w ]*(?:Filter|Cond|Key):/.test(step));
  const found = new Map<string, Candidate>();
  for (const [, alias, column = ''] of conditions.flatMap((step) => [...step.matchAll(COLUMN)])) {
    const table = tables.get(alias);
    if (table) found.set(`${table} ${column}`, { table, columns: [column] });
  }
  return [...found.values()].slice(0, MAX_CANDIDATES);
}

/** Each way to add a column to these indexes: at the end of one, or as a new index. */
const additions = (chosen: readonly Candidate[], { table, columns }: Candidate) => [
  ...chosen.flatMap((index, at) =>
    index.table === table && !index.columns.some((column) => columns.includes(column))
      ? [chosen.with(at, { table, columns: [...index.columns, ...columns] })]
      : [],
  ),
  [...chosen, { table, columns }],
];

/** Adds, in each round, the one column that lowers the plan's cost most. */
async function search(planWith: Planner) {
  const verbose = await planWith([], 'VERBOSE');
  const candidates = candidatesOf(verbose);
  let best: { chosen: Candidate[]; cost: number } = { chosen: [], cost: costOf(verbose) };
  for (let round = 0; round < SEARCH_ROUNDS; round++) {
    const before = best;
    for (const chosen of candidates.flatMap((candidate) => additions(before.chosen, candidate))) {
      const cost = await planWith(chosen.map(toSql)).then(costOf, (error: unknown) => {
        // A type such as json has no B-tree.
        if (error instanceof SqlError) return Infinity;
        throw error;
      });
      if (cost < best.cost && cost < before.cost * WORTHWHILE) best = { chosen, cost };
    }
    if (best === before) break;
  }
  return best.chosen.map(toSql);
}

async function plannerOf(
  source: Source,
  { query, params }: Trial,
  call: Requester,
): Promise<Planner> {
  const { select } = await source.schema(call);
  const hypopg = source.kind === 'postgres' && (await schemaOfExtension(select, 'hypopg'));
  if (!hypopg) {
    throw new ToolError(
      'Trying indexes needs PostgreSQL with the hypopg extension (CREATE EXTENSION hypopg). For the plan alone, run EXPLAIN with query_database.',
    );
  }
  return async (indexes, option = 'COSTS') => {
    const setUp = {
      sql: `select ${hypopg}.hypopg_create_index(sql) from json_array_elements_text($1) sql`,
      params: [JSON.stringify(indexes)],
      undo: `select ${hypopg}.hypopg_reset()`,
    };
    const plan = await source.run(`EXPLAIN (${option}) ${query}`, params, call, {
      setUp,
      caps: CATALOG_CAPS,
    });
    return objectsOf(z.object({ 'QUERY PLAN': z.string() }), plan).map((row) => row['QUERY PLAN']);
  };
}

function shown(plan: readonly string[]) {
  const text = plan.join('\n');
  return text.length > PLAN_CHARS ? `${text.slice(0, PLAN_CHARS).toWellFormed()}…(cut)` : text;
}

/** A PostgreSQL query's plan, before and after indexes that hypopg only pretends to create. */
export async function tryIndexes(source: Source, trial: Trial, call: Requester) {
  if (!trial.indexes.every((sql) => /^\s*create\s+(?:unique\s+)?index\b/i.test(sql))) {
    throw new ToolError('Write each index as CREATE INDEX ON table (columns).');
  }
  const planWith = await plannerOf(source, trial, call);
  const before = await planWith([]);
  const indexes = trial.indexes.length > 0 ? trial.indexes : await search(planWith);
  const after = await planWith(indexes);
  const [cost, costWithIndexes] = [costOf(before), costOf(after)];
  // hypopg names its indexes <oid>btree_table_column.
  const used = after.some((step) => /\b(?:using|on) "?<\d+>/.test(step));
  let note = `The estimated cost goes from ${cost} to ${costWithIndexes}.`;
  if (indexes.length === 0)
    note =
      'No B-tree index on a column that it filters, joins or sorts by lowers its cost by a tenth.';
  else if (!used) note = 'The planner would use none of these indexes.';
  note += ' Nothing was created or run.';
  const [plan, planWithIndexes] = [shown(before), used ? shown(after) : undefined];
  const text = [
    indexes.length > 0 && fenced(indexes.join('\n'), 'sql'),
    note,
    `The plan now:\n${fenced(plan)}`,
    planWithIndexes && `With the indexes:\n${fenced(planWithIndexes)}`,
  ];
  return structured(text.filter(Boolean).join('\n\n'), {
    indexes,
    cost,
    costWithIndexes,
    plan,
    planWithIndexes,
    note,
  });
}
