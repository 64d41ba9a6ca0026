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
import { SQLITE } from '../sql/lexicons.ts';

const COUNTED_ROWS = 100_000;
const quote = (name: string) => identifier(name, '"');
const text = z.string();
const maybe = z.string().optional();

// A shadow table holds a virtual table's data.
const RELATIONS = `select name, iif(type = 'virtual', 'virtual table', type) as kind
  from pragma_table_list
  where schema = 'main' and type <> 'shadow' and name not like 'sqlite\\_%' escape '\\'
  order by name`;
const CREATE = "select sql from sqlite_schema where type in ('table', 'view') and name = ?";
const COLUMNS = `select name, type, "notnull" as required, dflt_value as preset, pk, hidden
  from pragma_table_xinfo(?) where hidden <> 1`;
const MENTIONS = `select 'main' as owner, t.value as name, c.name as "column"
  from json_each(?) t join pragma_table_xinfo(t.value) c where c.hidden <> 1 and c.name like ?`;
const INDEXES = `select l.name, l."unique" as single, s.sql, i.name as part
  from pragma_index_list(?) l join pragma_index_info(l.name) i
  left join sqlite_schema s on s.name = l.name
  where l.origin <> 'pk' order by l.name, i.seqno`;
// A key that names no column points at the parent's primary key.
const KEYS = `select s.name as child, k.id, k."table" as parent, k."from" as part,
    k.on_update as onUpdate, k.on_delete as onDelete,
    coalesce(k."to", (select name from pragma_table_info(k."table") where pk = k.seq + 1)) as target
  from sqlite_schema s join pragma_foreign_key_list(s.name) k
  where s.type = 'table' and s.sql like '%references%' and (s.name in (select value from json_each(?1))
    or k."table" collate nocase in (select value from json_each(?1)))
  order by s.name, k.id desc, k.seq`;

const columnRow = z.object({
  name: text,
  type: text,
  preset: maybe,
  required: z.number(),
  pk: z.number(),
  hidden: z.number(),
});
const indexRow = z.object({ name: text, single: z.number(), sql: maybe, part: maybe });
const keyRow = z.object({
  child: text,
  id: z.number(),
  parent: text,
  part: text,
  target: maybe,
  onUpdate: text,
  onDelete: text,
});

type Key = z.infer<typeof keyRow>;

const list = <Field extends string>(rows: Partial<Record<Field, string>>[], field: Field) =>
  `(${rows.map((row) => quote(row[field] ?? '?')).join(', ')})`;

/** Counting reads the whole table, so a large one is estimated from its row ids. */
async function estimateRows(select: Select, table: string) {
  const numberOf = async (sql: string) =>
    (await select(z.object({ n: z.number() }), `select ${sql} as n`))[0]?.n;
  const counted = await numberOf(
    `(select count(*) from (select 1 from ${table} limit ${COUNTED_ROWS}))`,
  );
  if (counted !== COUNTED_ROWS) return counted;
  const span = `(select max(rowid) from ${table}) - (select min(rowid) from ${table}) + 1`;
  // A table WITHOUT ROWID has no estimate.
  return numberOf(span).catch(() => undefined);
}

const columnLine = ({ name, type, required, preset, hidden }: z.infer<typeof columnRow>) =>
  line(
    quote(name),
    type,
    required > 0 && 'NOT NULL',
    preset && `DEFAULT ${preset}`,
    hidden > 1 && 'GENERATED',
  );

async function define(select: Select, relation: Relation, keys: [Key, ...Key[]][]) {
  const { name, kind } = relation;
  const columns = await select(columnRow, COLUMNS, name);
  const primary = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
  const definition = { ...relation, columns: columns.map(columnLine), facts: [] };
  const sql = (await select(z.object({ sql: text }), CREATE, name))[0]?.sql ?? '';
  if (kind === 'view') return { ...definition, query: sql };
  if (kind === 'virtual table') return { ...definition, facts: [sql] };

  const indexes = groupBy(await select(indexRow, INDEXES, name), (index) => index.name);
  const facts = [
    ...(primary.length > 0 ? [`PRIMARY KEY ${list(primary, 'name')}`] : []),
    ...keys
      .filter(([{ child }]) => child === name)
      .map((key) =>
        line(
          `FOREIGN KEY ${list(key, 'part')} REFERENCES ${quote(key[0].parent)} ${list(key, 'target')}`,
          keyAction('UPDATE', key[0].onUpdate),
          keyAction('DELETE', key[0].onDelete),
        ),
      ),
    ...checksOf(sql, SQLITE),
    ...indexes.map(
      (index) => index[0].sql?.replace(/^CREATE /, '') ?? `UNIQUE ${list(index, 'part')}`,
    ),
    ...keys
      .filter(([{ parent }]) => parent.toLowerCase() === name.toLowerCase())
      .map((key) => `REFERENCED BY ${quote(key[0].child)} ${list(key, 'part')}`),
  ];
  return { ...definition, facts, rows: await estimateRows(select, relation.sql) };
}

/** Read from `sqlite_schema` and the pragmas. */
export const catalog: Catalog = {
  async list(select) {
    const rows = await select(z.object({ name: text, kind: text }), RELATIONS);
    return rows.map(({ name, kind }) => ({ schema: 'main', name, sql: quote(name), kind }));
  },
  async define(select, relations) {
    const names = JSON.stringify(relations.map(({ name }) => name));
    const keys = groupBy(await select(keyRow, KEYS, names), ({ child, id }) => `${id} ${child}`);
    const definitions = [];
    for (const relation of relations) {
      // A view of a dropped table, or a table of a module that we lack, must not hide the others.
      const unreadable = (error: unknown) => ({
        ...relation,
        columns: [],
        facts: [`-- ${messageOf(error)}`],
      });
      definitions.push(await define(select, relation, keys).catch(unreadable));
    }
    return definitions;
  },
  async search(select, pattern, all) {
    const among = (relations: Relation[]) =>
      select(mentionRow, MENTIONS, JSON.stringify(relations.map(({ name }) => name)), pattern);
    let found = await among(all.filter(({ kind }) => kind === 'table'));
    // One by one, as a broken view or an unknown module fails the whole question.
    for (const other of all.filter(({ kind }) => kind !== 'table')) {
      found = found.concat(await among([other]).catch(() => []));
    }
    return found;
  },
  login: `select 'SQLite ' || sqlite_version() as version, 0 as privileged
    from (select count(*) from sqlite_schema)`,
};
