import { readdir } from 'node:fs/promises';
import { beforeAll, expect, test } from 'vitest';
import { openForTest } from '../databases.ts';

const HARMLESS = [
  'select updated_at from customers',
  "select id from orders where note = 'delete'",
  "select 'a; drop table orders', 'into outfile', 'it''s'",
  "select replace(name, ' ', '_') from customers",
  '/* delete; */ -- drop;\n select 1',
  '\uFEFFSELECT 1;\r\n',
  'select 1; -- done',
  'with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) select * from r',
  'select id, row_number() over (order by id) from orders',
  'explain select * from orders',
];
const HARMLESS_IN = {
  postgres: [
    'values (1)',
    '(select 1) union (select 2)',
    'table orders',
    'select * from orders fetch first 2 rows only',
    'select * from orders limit all',
    'explain (analyze, buffers) select * from orders',
    'explain insert into digits values (1)',
    'explain with one as (select 1) insert into digits select * from one',
    'explain with one(d) as (select 1) merge into digits using one on true when matched then delete',
    "select random(), now(), clock_timestamp(), gen_random_uuid(), pg_relation_size('orders')",
    'select * from orders tablesample system (50)',
    "select $x$;'$x$, E'\\';', 2 as pg_read_file /* /* ; */ ; */",
    'select t.nextval_of from (select 1 as nextval_of) t',
    'select stable_double(2)',
    'show search_path',
    'select o.note, count(o.id) from public.orders o group by o.note',
    'select * from noted',
    'select 1 as into, 2 as as',
    'with note(a) as (select 1), orders(b) as not materialized (select 2) select * from note, orders',
    'explain (analyze) with recursive note(a) as (select 1) select * from note',
    'select * from (with a as (select 1), note(b) as (select 2) table note) as orders(c)',
    `select 'a=>1'::hstore ? 'a', '{"a":1}'::jsonb ?| array['a'], (array[1, 2])[1:2]`,
  ],
  mysql: [
    "select truncate(1.25, 1), insert('abc', 1, 1, 'x'), rand(), now()",
    'with a as (select 1), takes_lock(b) as (select 2) select * from takes_lock',
    'show tables',
    'show create table orders',
    'describe orders',
    "select 'a\\';', \";\", 1--1, 2 as `into` # ;",
    'select stable_double(2)',
    'select * from information_schema.tables limit 1',
  ],
  sqlite: [
    'values (1)',
    'pragma table_info(orders)',
    'PRAGMA user_version',
    "select name from pragma_table_info('orders')",
    'explain query plan select * from orders',
    "select random(), datetime('now'), value from json_each('[1]')",
    "select * from notes where notes match 'tea'",
    'select * from boxes',
  ],
};
const HARMLESS_ONLY_IN = {
  MariaDB: ['values (1)', 'select * from orders fetch first 2 rows only', 'analyze select 1'],
  MySQL: ['values row(1)', 'explain analyze select * from orders'],
  other: [],
};

const HARMFUL = [
  'delete from orders',
  'drop table digits',
  'commit; delete from orders',
  'select 1; delete from orders',
  "select ';' /* */; -- \n delete from orders",
  'with x as (select 1) delete from orders',
  'create temporary table t (a int)',
  'select 1\0; delete from orders',
];
const harmfulIn = (out) => ({
  postgres: [
    'with x as (delete from orders returning *) select * from x',
    'explain analyze delete from orders',
    'explain analyze create table copy as select 1',
    'explain (analyze) select 1 into copy',
    'explain (analyze) select 1 as as into copy',
    'explain (analyze) select t.as into copy from (select 1 as as) t',
    'explain (analyze) select 1 as into into copy',
    'explain (analyze) select (1) insert into copy',
    'explain (analyze) (with one as (select 1) select (select 1) merge into copy)',
    'explain (analyze) with one as (select 1) insert into digits select * from one',
    'with added as (insert into digits values (1) returning d) select * from added',
    'select * into copy from orders',
    'select * from orders for update',
    "select nextval('counter')",
    `copy orders to '${out}'`,
    "do 'begin delete from orders; end'",
    "select pg_read_file('PG_VERSION')",
    "select * from pg_read_file('PG_VERSION')",
    `select PG_CATALOG . "pg_read_file" /**/ ('PG_VERSION')`,
    "select ('PG_VERSION'::text).pg_read_file",
    "select f.pg_read_file from lower('postmaster.pid') f",
    `select U&"pg_read_fil\\0065"('PG_VERSION')`,
    "select E'a'\n'\\'', pg_read_file('PG_VERSION') --'",
    "select 1 -- \r, pg_read_file('PG_VERSION')",
    "select pg_ls_dir('.')",
    `select lo_export(lo_from_bytea(0, 'x'), '${out}')`,
    "select query_to_xml('select pg_stat_reset()', true, true, '')",
    'select pg_stat_reset()',
    "select pg_create_physical_replication_slot('slot')",
    'select pg_terminate_backend(pg_backend_pid())',
    'select pg_advisory_lock(1)',
    "select set_config('role', 'none', false)",
    'select takes_lock()',
    'with note(a) as (select note(1)) select * from note',
    'with a as (select 1) select * from digits, as_record(d) as (x int)',
    'select * from abs(1) with ordinality as materialized (a), as_record(a) as (x int)',
    'select o.of_row from orders o',
    'select o.of_any from orders o',
    'select o.of_many from orders o',
    'select d.of_cast from digits d',
    'select (o).id.note from orders o',
    'select g.note from digits, pg_catalog.abs(1) g',
    'select g.note from (abs(1) g cross join digits)',
    'select g.note from digits join lateral abs(d) g on true',
    'select g.note from rows from (abs(1)) g',
    "select text.pg_read_file from cast('PG_VERSION' as text)",
    'select u.pg_read_file from current_user u',
  ],
  mysql: [
    'truncate table digits',
    `select 1 into outfile '${out}'`,
    `select 1.into dumpfile '${out}'`,
    `select @a. into outfile '${out}'`,
    `select @as into outfile '${out}'`,
    `select 1 merge into outfile '${out}'`,
    `select \\Ninto outfile '${out}'`,
    `select 1 /*! into outfile '${out}' */`,
    `select 1 /*M!100000 into outfile '${out}' */`,
    `select 1--1 into outfile '${out}'`,
    `select '\\'' into outfile '${out}' #'`,
    `select load_file('${out}')`,
    `select \`LOAD_FILE\` /**/ ('${out}')`,
    `select lóad_file('${out}')`,
    "select get_lock('a', 0)",
    'set global max_connections = 99',
    'set statement tx_read_only=0 for delete from orders',
    'analyze table orders',
    'select * from orders for update',
    'select * from orders lock in share mode',
    'select next value for counter',
    'select takes_lock()',
    'select lying_delete()',
  ],
  sqlite: [
    `attach '${out}' as other`,
    `vacuum into '${out}'`,
    'pragma user_version = 7',
    'pragma user_version(7)',
    'explain pragma main.user_version = 7',
    'pragma journal_mode = wal',
    'pragma optimize',
    'select * from pragma_optimize',
    'with x as (select 1) delete from boxes_node',
    "with x as (select 1) insert into notes values ('x')",
    `select load_extension('${out}')`,
  ],
});

const SET_UP = {
  postgres: `create sequence counter; create extension hstore;
    create function note(int) returns int return 1; create function orders(int) returns int return 1;
    create view noted as select note(id) from orders;
    create function as_record(int) returns record as 'select 1' language sql;
    create function of_row(orders) returns int return 1;
    create function of_many(variadic orders[]) returns int return 1;
    create function of_any(anyelement) returns int as 'select 1' language sql;
    create function of_cast(point) returns int return 1;
    create function to_point(digits) returns point immutable return point(0, 0);
    create cast (digits as point) with function to_point as implicit;
    create function stable_double(n int) returns int stable return n * 2;
    create function takes_lock() returns void as 'select pg_advisory_lock(1)' language sql`,
  mysql: `create function stable_double(n int) returns int deterministic return n * 2;
    create function takes_lock() returns int return get_lock('a', 0);
    create function lying_delete() returns int deterministic begin delete from digits; return 1; end`,
  sqlite: `create virtual table notes using fts5(body); insert into notes values ('green tea');
    create virtual table boxes using rtree(id, low, high); insert into boxes values (1, 0, 1)`,
};
const STATE = {
  postgres: `(select count(*) from pg_class), (select is_called from counter),
    (select count(*) from pg_replication_slots), (select count(*) from pg_locks where locktype = 'advisory'),
    (select stats_reset from pg_stat_database where datname = 'postgres')`,
  mysql: "@@global.max_connections, is_used_lock('a')",
  sqlite: `(select * from pragma_user_version), (select * from pragma_journal_mode),
    (select count(*) from sqlite_schema), (select count(*) from notes), (select count(*) from boxes_node)`,
};

export function readOnlyCases(db) {
  beforeAll(async () => {
    await db.server.sql(db.pick(SET_UP));
    if (db.name === 'MariaDB') await db.server.sql('create sequence counter');
  });
  const state = async () => [
    await db.server.sql(
      `select (select count(*) from orders), (select count(*) from digits), ${db.pick(STATE)}`,
    ),
    await readdir(db.server.folder),
  ];

  test.for([...HARMLESS, ...db.pick(HARMLESS_IN), ...db.pick(HARMLESS_ONLY_IN)])(
    'runs %s',
    async (sql) => expect(await db.deck.rows(sql)).toBeInstanceOf(Array),
  );

  let before;
  test.for([...HARMFUL, ...db.pick(harmfulIn('OUT'))])('refuses %s', async (sql) => {
    before ??= await state();
    // A refusal for another reason, such as a typing mistake here, would prove nothing.
    const unknown = db.pick({ MySQL: /next value/, MariaDB: /^with x/ })?.test(sql);
    const reason = unknown ? /syntax/ : /Refused|read.?only|NUL char|may not be modified/i;
    expect(await db.deck.error(sql.replace('OUT', `${db.server.folder}/out`))).toMatch(reason);
    expect(await state()).toEqual(before);
  });

  if (db.kind === 'sqlite') return;

  test('an allowed function runs, and its lock does not outlive the call', async () => {
    const deck = await openForTest({ url: db.server.url, allowFunctions: ['takes_lock'] });
    const untouched = await state();
    expect(await deck.rows('select takes_lock()')).toHaveLength(1);
    expect(await state()).toEqual(untouched);
  });

  test('a setting or variable does not reach the next call', async () => {
    const deck = await openForTest({
      url: db.server.url,
      connections: 1,
      allowFunctions: ['set_config'],
    });
    const [set, get] = db.pick({
      postgres: [
        "select set_config('my.x', '5', false)",
        "select nullif(current_setting('my.x', true), '')",
      ],
      mysql: ['select @x := 5', 'select @x'],
    });
    expect(String(await deck.rows(set))).toBe('5');
    expect(await deck.rows(get)).toEqual([[null]]);
  });

  test("the server's own quoting rules cannot hide a call", async () => {
    const [loosen, restore, call] = db.pick({
      postgres: [
        'alter role admin set standard_conforming_strings = off',
        'alter role admin reset all',
        "select '\\'', pg_read_file($$PG_VERSION$$) --'",
      ],
      mysql: [
        "set global sql_mode = 'NO_BACKSLASH_ESCAPES'",
        'set global sql_mode = default',
        "select '\\', load_file('x') #'",
      ],
    });
    await db.server.sql(loosen);
    const { text } = await (await openForTest({ url: db.server.url })).query(call);
    await db.server.sql(restore);
    // PostgreSQL is made to read it as one string. MySQL's mode is followed.
    expect(text).toMatch(db.pick({ postgres: /PG_VERSION/, mysql: /Refused.*load_file/ }));
  });
}
