import { messageOf } from '@plugdeck/core';
import * as z from 'zod';
import {
  type Catalog,
  type Relation,
  type Select,
  groupBy,
  identifier,
  keyAction,
  line,
  mentionRow,
} from '../schema/catalog.ts';
import { checksOf } from '../schema/checks.ts';
import { mysqlLexicon } from '../sql/lexicons.ts';

const quote = (name: string) => identifier(name, '`');
const text = z.string();
const maybe = z.coerce.string().optional();

/** A condition for the privileges of this login. */
export const OWN_GRANT = "replace(grantee, '''', '') = current_user()";
/** A condition that leaves out the server's own databases. */
export const NOT_SYSTEM =
  "table_schema not in ('information_schema', 'performance_schema', 'mysql', 'sys')";

// MariaDB opens every table to answer most questions, unless the question names the table. Names
// and kinds are cheap, so the list has no row estimates.
const RELATIONS = `select table_schema as owner, table_name as name, table_type as type,
    table_schema = database() as current
  from information_schema.tables
  where table_schema = database() or ${NOT_SYSTEM}
  order by current desc, owner, name`;
const NAMED = 'table_schema = ? and table_name = ?';
const SUMMARY = `select table_rows as estimate, table_comment as comment, version() as version
  from information_schema.tables where ${NAMED}`;
const COLUMNS = `select column_name as name, column_type as type, is_nullable as nullable,
    column_default as preset, extra as extra, generation_expression as expression,
    column_comment as comment
  from information_schema.columns where ${NAMED} order by ordinal_position`;
const INDEXES = `select index_name as name, non_unique as repeats, index_type as type,
    column_name as part, sub_part as prefix
  from information_schema.statistics where ${NAMED}
  order by index_name <> 'PRIMARY', index_name, seq_in_index`;
const VIEW = `select view_definition as query from information_schema.views where ${NAMED}`;
const mentions = (schema: string) => `select table_schema as owner, table_name as name,
    column_name as \`column\`, column_comment as comment
  from information_schema.columns
  where ${schema} and (lower(column_name) like ? or lower(column_comment) like ?)
  union all
  select table_schema, table_name, null, table_comment from information_schema.tables
  where ${schema} and table_type <> 'VIEW' and lower(table_comment) like ?`;
const ACTIONS = `select constraint_name as name, update_rule as onUpdate, delete_rule as onDelete
  from information_schema.referential_constraints where constraint_schema = ? and table_name = ?`;
const keys = (where: string) => `select constraint_name as name, table_schema as owner,
    table_name as child, column_name as part, referenced_table_schema as parentOwner,
    referenced_table_name as parent, referenced_column_name as parentPart
  from information_schema.key_column_usage where referenced_table_name is not null and ${where}
  order by table_name, constraint_name, ordinal_position`;

// Finding the keys that point at a table means opening all the others.
const MAX_TABLES_TO_OPEN = 500;

const keyRow = z.object({
  name: text,
  owner: text,
  child: text,
  part: text,
  parentOwner: text,
  parent: text,
  parentPart: text,
});
type Key = z.infer<typeof keyRow>;
const columnRow = z.object({
  name: text,
  type: text,
  nullable: text,
  preset: maybe,
  extra: maybe,
  expression: maybe,
  comment: maybe,
});
const indexRow = z.object({
  name: text,
  repeats: z.coerce.number(),
  type: text,
  part: maybe,
  prefix: maybe,
});
const actionRow = z.object({ name: text, onUpdate: text, onDelete: text });
const summaryRow = z.object({ estimate: z.number().optional(), comment: maybe, version: text });

function columnLine(column: z.infer<typeof columnRow>, mariadb: boolean) {
  const { name, type, nullable, preset, extra = '', expression, comment } = column;
  // MariaDB gives a default as SQL. MySQL gives a string's text without its quotes.
  const isSql =
    mariadb || extra.includes('DEFAULT_GENERATED') || /int|^(?:dec|flo|dou|bit)/.test(type);
  const value = isSql ? preset : preset?.replaceAll("'", "''").replace(/^.*$/s, "'$&'");
  return line(
    `${quote(name)} ${type}`,
    nullable === 'NO' && 'NOT NULL',
    value !== undefined && value !== 'NULL' && `DEFAULT ${value}`,
    expression ? `GENERATED ALWAYS AS (${expression})` : extra.replace(/DEFAULT_GENERATED ?/, ''),
    comment && `-- ${comment}`,
  );
}

function indexLine(parts: [z.infer<typeof indexRow>, ...z.infer<typeof indexRow>[]]) {
  const [{ name, repeats, type }] = parts;
  const columns = parts.map(({ part, prefix }) =>
    part ? quote(part) + (prefix ? `(${prefix})` : '') : '<expression>',
  );
  const list = `(${columns.join(', ')})`;
  if (name === 'PRIMARY') return `PRIMARY KEY ${list}`;
  return line(!repeats && 'UNIQUE', type !== 'BTREE' && type, 'INDEX', quote(name), list);
}

async function checkLines(select: Select, { sql }: Relation) {
  try {
    const [row] = await select(z.object({ 'Create Table': text }), `show create table ${sql}`);
    return checksOf(row?.['Create Table'] ?? '', mysqlLexicon());
  } catch (error) {
    // A login that may read only some of the columns is denied this.
    return [`-- CHECK constraints are not listed: ${messageOf(error)}`];
  }
}

async function viewQuery(select: Select, { schema, name }: Relation) {
  const [row] = await select(z.object({ query: maybe }), VIEW, schema, name);
  return row?.query || '-- Not shown: this login lacks the SHOW VIEW privilege.';
}

async function define(select: Select, relation: Relation, all: Relation[], inward?: Key[]) {
  const { schema, name } = relation;
  const [[summary], columns, indexes, outward] = await Promise.all([
    select(summaryRow, SUMMARY, schema, name),
    select(columnRow, COLUMNS, schema, name),
    select(indexRow, INDEXES, schema, name),
    select(keyRow, keys(NAMED), schema, name),
  ]);
  const actions = outward.length > 0 ? await select(actionRow, ACTIONS, schema, name) : [];
  const sqlOf = (owner: string, table: string) =>
    all.find((other) => other.schema === owner && other.name === table)?.sql ??
    `${quote(owner)}.${quote(table)}`;
  const byKey = (rows: Key[]) => groupBy(rows, (key) => `${key.owner}.${key.child}.${key.name}`);
  const list = (key: Key[], side: 'part' | 'parentPart') =>
    `(${key.map((row) => quote(row[side])).join(', ')})`;
  const pointingHere = inward?.filter((key) => key.parentOwner === schema && key.parent === name);
  const isView = relation.kind === 'view';
  return {
    ...relation,
    rows: summary?.estimate,
    // A view's comment is this word, or says why the view is broken.
    comment: isView && summary?.comment === 'VIEW' ? undefined : summary?.comment,
    columns: columns.map((column) => columnLine(column, /MariaDB/.test(summary?.version ?? ''))),
    query: isView ? await viewQuery(select, relation) : undefined,
    facts: [
      ...groupBy(indexes, (index) => index.name).map(indexLine),
      ...byKey(outward).map((key) => {
        const parent = sqlOf(key[0].parentOwner, key[0].parent);
        const action = actions.find((other) => other.name === key[0].name);
        return line(
          `FOREIGN KEY ${list(key, 'part')} REFERENCES ${parent} ${list(key, 'parentPart')}`,
          keyAction('UPDATE', action?.onUpdate),
          keyAction('DELETE', action?.onDelete),
        );
      }),
      ...(isView ? [] : await checkLines(select, relation)),
      ...byKey(pointingHere ?? []).map(
        (key) => `REFERENCED BY ${sqlOf(key[0].owner, key[0].child)} ${list(key, 'part')}`,
      ),
      ...(inward || isView ? [] : ['-- Keys that point here are not listed: too many tables.']),
    ],
  };
}

/** Read from `information_schema`. A MySQL database is a schema. */
export const catalog: Catalog = {
  async list(select) {
    const row = z.object({ owner: text, name: text, type: text, current: z.number().optional() });
    return (await select(row, RELATIONS)).map(({ owner, name, type, current }) => ({
      schema: owner,
      name,
      sql: current ? quote(name) : `${quote(owner)}.${quote(name)}`,
      kind: type === 'BASE TABLE' ? 'table' : type.toLowerCase(),
      // NULL if the URL names no database.
      elsewhere: current === 0,
    }));
  },
  async define(select, relations, all) {
    const inward =
      all.length <= MAX_TABLES_TO_OPEN ? await select(keyRow, keys(NOT_SYSTEM)) : undefined;
    const definitions = [];
    for (const relation of relations) definitions.push(await define(select, relation, all, inward));
    return definitions;
  },
  search(select, pattern, all) {
    const oneDatabase = all.some(({ elsewhere }) => elsewhere);
    const sql = mentions(oneDatabase ? 'table_schema = database()' : NOT_SYSTEM);
    return select(mentionRow, sql, pattern, pattern, pattern);
  },
  login: `select concat(if(version() like '%MariaDB%', '', 'MySQL '), version()) as version,
    exists (select 1 from information_schema.user_privileges
      where privilege_type in ('SUPER', 'FILE') and ${OWN_GRANT}) as privileged`,
};
