import { ToolError, didYouMean, fenced } from '@plugdeck/core';
import type { Requester, Source } from '../source.ts';
import { type Definition, type Relation, groupBy } from './catalog.ts';
import { type Match, findRelations, likePattern, searchRelations } from './find.ts';

const ANSWER_CHARS = 30_000;
// Up to this many tables are defined in full, so that a small schema takes one call.
const DEFINED_TABLES = 25;
const LISTED_TABLES = 200;
const FACT_CHARS = 10_000;
const QUERY_CHARS = 8000;

/** What to describe. `offset` skips tables of a list, or columns of a table. */
export interface Scope {
  table?: string;
  filter?: string;
  offset?: number;
}

const oneLine = (text: string) => text.replace(/[\r\n]\s*/g, ' ');

function headline({ sql, kind, rows, comment, matchedIn }: Match, commentChars = 4000) {
  const estimate = rows === undefined ? '' : `, ~${rows} rows`;
  const remark = comment?.slice(0, commentChars).concat(comment.length > commentChars ? '…' : '');
  const match = matchedIn ? `; matches in ${matchedIn}` : '';
  return oneLine(`${sql} (${kind}${estimate}${match})${remark ? ` -- ${remark}` : ''}`);
}

/** The first lines that fit into `chars`. */
function fitting(lines: readonly string[], chars: number) {
  let room = chars;
  const end = lines.findIndex((text) => (room -= text.length + 3) < 0);
  return end < 0 ? lines : lines.slice(0, end);
}

/** A view's SQL keeps its line breaks, which end its comments. */
function queryText(query: string) {
  const rest = query.length > QUERY_CHARS ? '…(cut)' : '';
  return `  -- Defined as:\n  ${query.trim().slice(0, QUERY_CHARS)}${rest}`;
}

function definitionText(definition: Definition, offset = 0) {
  const facts = fitting(definition.facts, FACT_CHARS);
  const columns = fitting(definition.columns.slice(offset), ANSWER_CHARS - FACT_CHARS);
  const next = offset + columns.length;
  const columnsLeft = definition.columns.length - next;
  const factsLeft = definition.facts.length - facts.length;
  const lines = [
    ...columns,
    ...(columnsLeft > 0 ? [`-- ${columnsLeft} more columns: pass table, and offset ${next}.`] : []),
    ...facts,
    ...(factsLeft > 0 ? [`-- ${factsLeft} more keys and indexes are not shown.`] : []),
  ];
  const text = [headline(definition), ...lines.map(oneLine)].join('\n  ');
  return definition.query && offset === 0 ? `${text}\n${queryText(definition.query)}` : text;
}

function listText(relations: Relation[], offset: number) {
  const page = relations.slice(offset, offset + LISTED_TABLES);
  const lines = fitting(
    page.map((relation) => headline(relation, 80)),
    ANSWER_CHARS,
  );
  const next = offset + lines.length;
  const schemas = groupBy(relations, ({ schema }) => schema).map(
    (group) => `${group[0].schema} (${group.length})`,
  );
  const shownSchemas = fitting(schemas, 2000);
  return [
    `Schemas: ${shownSchemas.join(', ')}${shownSchemas.length < schemas.length ? ', …' : ''}.`,
    fenced(lines.join('\n')),
    'Pass table for columns and keys.' +
      (next < relations.length
        ? ` ${relations.length - next} more: narrow with filter, or pass offset ${next}.`
        : ''),
  ].join('\n');
}

/** A source's schema as text: one table, a few in full, or a list of many. */
export async function describe(source: Source, scope: Scope, call: Requester): Promise<string> {
  const { table, filter, offset = 0 } = scope;
  const schema = await source.schema(call);
  const all = await schema.list();
  const heading = [`Source ${source.label}.`, source.warning].filter(Boolean).join(' ');

  if (table) {
    const found = findRelations(all, table);
    if (found.length !== 1) throw notOne(table, found, all);
    const texts = (await schema.define(found, all)).map((one) => definitionText(one, offset));
    return `${heading}\n${fenced(texts.join(''))}`;
  }

  const own = all.filter(({ elsewhere }) => !elsewhere);
  // Partitions repeat their parent, so they are shown only to a filter.
  const relations = filter
    ? searchRelations(all, (await schema.search(all, likePattern(filter))) ?? [], filter)
    : own.filter(({ kind }) => kind !== 'partition');
  const matching = filter
    ? ` match ${JSON.stringify(filter)}, of ${own.length + relations.filter(({ elsewhere }) => elsewhere).length}`
    : '';
  const others =
    own.length < all.length && !filter
      ? ' For another database of the server, pass its name as filter.'
      : '';
  const summary = `${heading} ${relations.length} tables and views${matching}.${others}`;
  if (relations.length === 0) return summary;
  if (relations.length <= DEFINED_TABLES && offset === 0) {
    const definitions = await schema.define(relations, all);
    const text = definitions.map((definition) => definitionText(definition)).join('\n\n');
    if (text.length <= ANSWER_CHARS) return `${summary}\n${fenced(text)}`;
  }
  return `${summary} ${listText(relations, offset)}`;
}

function notOne(table: string, found: Relation[], all: Relation[]) {
  if (found.length > 1) {
    const names = found.slice(0, 20).map(({ sql }) => sql);
    return new ToolError(`"${table}" could be ${names.join(' or ')}. Pass one of them.`);
  }
  const guess = didYouMean(
    table,
    all.map(({ sql }) => sql),
  );
  return new ToolError(`There is no table "${table}".${guess} Leave out table to list them.`);
}
