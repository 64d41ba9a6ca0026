import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openForTest, openSource } from '../databases.ts';

export function writeCases(db) {
  let deck;
  beforeAll(async () => {
    await db.server.sql('create table log (n integer primary key)');
    deck = await openSource({ url: db.server.url, write: true, maxRows: 10, connections: 1 });
  });
  afterAll(() => deck.close());
  beforeEach(() => db.server.sql('delete from log'));
  const write = (query, params) => deck.call('execute_sql', { query, params });
  const logged = async () => Number((await db.server.sql('select count(*) from log'))[0][0]);

  test('a write commits, and reports the rows that it changed', async () => {
    const one = db.pick({ postgres: '$1', other: '?' });
    const { data, text } = await write(
      `insert into log select d from digits where d < ${one}`,
      [3],
    );
    expect([data.changed, text]).toEqual([3, 'Committed. Rows changed: 3.']);
    expect(await logged()).toBe(3);
    expect((await write('update log set n = 9 where n < 0')).data.changed).toBe(0);
  });

  test.skipIf(db.name === 'MySQL')(
    'a write that returns more rows than the cap is whole',
    async () => {
      const { data } = await write('insert into log select n from thousand returning n');
      expect(data.rows).toHaveLength(10);
      expect(data.changed).toBe(1000);
      expect(await logged()).toBe(1000);
    },
  );

  test.for([
    ['insert into log values (1), (2), (1)', /duplicate|unique/i],
    ['insert into log values (1); insert into log values (1)', /Statement 2 of 2 failed/],
    ['create table two (a int); insert into none values (2)', /2 of 2 failed|roll back CREATE/],
    ['insert into log values (1); commit; insert into log values (1)', /Leave out COMMIT/],
    ['begin', /one transaction already/],
  ])('%s changes nothing', async ([sql, reason]) => {
    expect(await write(sql)).toMatchObject({ isError: true, text: expect.stringMatching(reason) });
    expect(await logged()).toBe(0);
    // It leaves no lock behind either.
    await db.server.sql('insert into log values (1)');
  });

  test.for([
    'create temporary table log (n int)',
    ...db.pick({
      postgres: [
        'set search_path = other',
        'lock table log',
        "prepare transaction 'x'",
        'select * into temp copy from log',
        'select * into pg_temp.copy from log',
        'create table if not exists pg_temp.copy (n int)',
      ],
      mysql: [
        'use mysql',
        'set foreign_key_checks = 0',
        'set @global = 1',
        'lock tables log write',
      ],
      sqlite: [
        'pragma foreign_keys = off',
        'pragma main.foreign_keys(0)',
        'create table temp.copy (n int)',
      ],
    }),
  ])('%s is refused, as it would not last', async (sql) => {
    expect((await write(sql)).text).toContain('each call starts afresh');
  });

  test('a setting that lasts is written', async () => {
    const sql = db.pick({
      postgres: "alter role admin set my.x = '1'",
      mysql: 'set @@global.max_connect_errors = 101',
      sqlite: 'pragma application_id = 7',
    });
    expect((await write(sql)).text).toBe('Committed.');
  });

  test('a body with semicolons is one statement', async () => {
    const { text } = await write(
      db.pick({
        postgres: 'create function two(int) returns int begin atomic select 1; select $1; end',
        mysql: 'create procedure two() begin select 1; select 2; end',
        sqlite:
          'create trigger two after insert on digits begin select 1; select case when 1 then 2 end; end;',
      }),
    );
    expect(text).toMatch(/^Committed/);
  });

  test('query_database stays read-only on a writable source, also after a write', async () => {
    await write('insert into log values (1)');
    expect(await deck.error('with x as (select 1) delete from log')).toMatch(/read.only|syntax/i);
    expect(await logged()).toBe(1);
  });

  test('a write that runs out of time is rolled back, and the source still reads', async () => {
    const hasty = await openForTest({ url: db.server.url, write: true, timeoutSeconds: 0.3 });
    const query = db.pick({
      postgres: 'insert into log select d from digits where d = 0 or pg_sleep(d * 9) is not null',
      mysql: 'insert into log select d from digits where sleep(d * 9) < 2',
      sqlite:
        'with recursive r(n) as (select 1 union all select n + 1 from r) insert into log select n from r',
    });
    expect((await hasty.call('execute_sql', { query })).text).toContain('time limit of 0.3 s');
    expect(await db.deck.rows('select count(*) from log')).toEqual([[0]]);
  });

  test('a query reports no changed rows', async () => {
    expect((await write('with one as (select 1) select * from one')).data.changed ?? 0).toBe(0);
  });

  test('a new column is reported without a table', async () => {
    await db.server.sql(`create table grown (a int) ${db.pick({ sqlite: 'strict', other: '' })}`);
    expect((await write('alter table grown add b int check (b > 0)')).text).toBe('Committed.');
  });

  if (db.kind === 'sqlite') sqliteCases(db, write, logged);

  if (db.kind !== 'mysql') return;

  test('a row that replaces another counts once', async () => {
    await write('insert into log values (1), (2)');
    const changed = async (sql) => (await write(sql)).data.changed;
    expect(await changed('insert into log values (1) on duplicate key update n = 3')).toBe(1);
    expect(await changed('insert into log values (3), (4) on duplicate key update n = 5')).toBe(2);
    expect(await changed('insert ignore into log values (2), (6)')).toBe(1);
  });

  if (db.name !== 'MariaDB') return;

  test("a write cannot move the next call's database", async () => {
    expect((await write("execute immediate 'use mysql'")).text).toBe('Committed.');
    expect(await deck.rows('select database()')).toEqual([['test']]);
  });
}

function sqliteCases(db, write, logged) {
  test("a file's own double-quoted strings work, and a caller's are mistyped names", async () => {
    await db.server.sql('create table legacy ("a`""b" text)');
    await write('create view old as select "a`""b" as a from legacy where "a`""b" = "yes"');
    await write(
      'create trigger old_log after insert on log begin insert into legacy values ("yes"); end',
    );
    await write('insert into log values (1)');
    await write('drop trigger old_log');
    expect(await db.deck.rows('select "a", "a`""b" from "old", legacy')).toEqual([['yes', 'yes']]);
    expect(await db.deck.error('select "a", "typo" from old')).toMatch(
      /no such column: typo.*single/,
    );
    expect((await write('delete from log where "typo" <> 1')).text).toContain('no such column');
    expect(await logged()).toBe(1);
  });
}
