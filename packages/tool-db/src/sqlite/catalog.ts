import * as z from 'zod';
import { type Catalog, groupBy, identifier, line } from '../schema/catalog.js';
import { SQLITE } from '../sql/lexicons.js';
import { is, tokenize } from '../sql/tokens.js';

const quote = (name: string) => identifier(name, '"');
const text = z.string();
const maybe = z.string().optional();

// The tables that hold a virtual table's data are named after it.
const RELATIONS = `
  with virtual as materialized (select name from sqlite_schema where type = 'table' and rootpage = 0)
  select name, iif(type = 'table' and rootpage = 0, 'virtual table', type) as kind
  from sqlite_schema s
  where type in ('table', 'view') and name not like 'sqlite\\_%' escape '\\'
    and not exists (select 1 from virtual v where substr(s.name, 1, length(v.name)) = v.name
      and substr(s.name, length(v.name) + 1) in ('_data', '_idx', '_content', '_docsize', '_config',
        '_segments', '_segdir', '_stat', '_node', '_parent', '_rowid'))
  order by name`;
const COLUMNS = `select name, type, "notnull" as required, dflt_value as preset, pk, hidden
  from pragma_table_xinfo(?) where hidden <> 1`;
const INDEXES = `select l.name, l."unique" as single, s.sql, i.name as part
  from pragma_index_list(?) l join pragma_index_info(l.name) i
  left join sqlite_schema s on s.name = l.name
  where l.origin <> 'pk' order by l.name, i.seqno`;
// A key that names no column points at the parent's primary key.
const KEYS = `select s.name as child, k.id, k."table" as parent, k."from" as part,
    coalesce(k."to", (select name from pragma_table_info(k."table") where pk = k.seq + 1)) as target
  from sqlite_schema s join pragma_foreign_key_list(s.name) k
  where s.type = 'table' and s.sql like '%references%' and (s.name in (select value from json_each(?1))
    or k."table" collate nocase in (select value from json_each(?1)))
  order by s.name, k.id desc, k.seq`;

const columnRow = z.object({
  ...{ name: text, type: text, preset: maybe },
  ...{ required: z.number(), pk: z.number(), hidden: z.number() },
});
const indexRow = z.object({ name: text, single: z.number(), sql: maybe, part: maybe });
const keyRow = z.object({ child: text, id: z.number(), parent: text, part: text, target: maybe });

const list = (names: (string | undefined)[]) =>
  `(${names.map((name) => quote(name ?? '?')).join(', ')})`;

/** SQLite keeps CHECK constraints, which serve as its enums, only in the CREATE statement. */
function checksOf(create = '') {
  if (create.endsWith('…(cut)')) return [];
  const checks: string[] = [];
  let depth = 0;
  let open: { start: number; depth: number } | undefined;
  for (const token of tokenize(create, SQLITE)) {
    if (is(token, 'check')) open = { start: token.start, depth };
    else if (is(token, '(')) depth++;
    else if (is(token, ')') && --depth === open?.depth) {
      checks.push(create.slice(open.start, token.end));
      open = undefined;
    }
  }
  return checks;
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
      const { name, kind } = relation;
      // A view of a dropped table, or a table of a module that we lack, must not hide the others.
      const columns = await select(columnRow, COLUMNS, name).catch((error: Error) => error);
      if (columns instanceof Error) {
        definitions.push({ ...relation, columns: [], facts: [`-- ${columns.message}`] });
        continue;
      }
      const indexes = kind === 'table' ? await select(indexRow, INDEXES, name) : [];
      // Counting reads the whole table, so it stops early.
      const count = `(select count(*) from (select 1 from ${relation.sql} limit 100001))`;
      const [table] = await select(
        z.object({ sql: text, counted: z.number().optional() }),
        `select sql, ${kind === 'table' ? count : 'null'} as counted from sqlite_schema where name = ?`,
        name,
      );
      let rows = table?.counted;
      if (rows !== undefined && rows > 100_000) {
        const span = `select (select max(rowid) from ${relation.sql}) - (select min(rowid) from ${relation.sql}) + 1 as n`;
        // A table WITHOUT ROWID has no such estimate.
        rows = (await select(z.object({ n: z.number() }), span).catch(() => []))[0]?.n;
      }
      const primary = columns.filter(({ pk }) => pk > 0).sort((a, b) => a.pk - b.pk);
      definitions.push({
        ...relation,
        rows,
        columns: columns.map(({ name: column, type, required, preset, hidden }) =>
          line(
            quote(column),
            type,
            required > 0 && 'NOT NULL',
            preset && `DEFAULT ${preset}`,
            hidden > 1 && 'GENERATED',
          ),
        ),
        facts: [
          primary.length > 0 ? `PRIMARY KEY ${list(primary.map((column) => column.name))}` : '',
          ...keys
            .filter(([{ child }]) => child === name)
            .map(
              (key) =>
                `FOREIGN KEY ${list(key.map(({ part }) => part))} REFERENCES ${quote(key[0].parent)} ${list(key.map(({ target }) => target))}`,
            ),
          ...(kind === 'table' ? checksOf(table?.sql) : []),
          ...groupBy(indexes, (index) => index.name).map(
            (index) =>
              index[0].sql?.replace(/^CREATE /, '') ??
              `UNIQUE ${list(index.map(({ part }) => part))}`,
          ),
          ...keys
            .filter(([{ parent }]) => parent.toLowerCase() === name.toLowerCase())
            .map(
              (key) => `REFERENCED BY ${quote(key[0].child)} ${list(key.map(({ part }) => part))}`,
            ),
          kind === 'virtual table' ? (table?.sql ?? '') : '',
        ].filter(Boolean),
      });
    }
    return definitions;
  },
  login: `select 'SQLite ' || sqlite_version() as version, 0 as privileged
    from (select count(*) from sqlite_schema)`,
};
