import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openForTest, openSource } from '../databases.ts';

export function safeWriteCases(db) {
  let deck;
  beforeAll(async () => {
    const serial = db.pick({ postgres: 'serial', mysql: 'int auto_increment', sqlite: 'integer' });
    await db.server.sql(`create table stock (id integer primary key, n decimal(5, 1));
      create table moves (id ${serial} primary key, stock_id integer,
        foreign key (stock_id) references stock (id) on delete cascade)`);
    deck = await openSource({ url: db.server.url, write: true });
  });
  afterAll(() => deck.close());
  beforeEach(() =>
    db.server.sql(`delete from moves; delete from stock;
      insert into stock values (1, 5), (2, 5), (3, 7); insert into moves values (-1, 1), (-2, 1)`),
  );
  const write = (query, more = {}) => deck.call('execute_sql', { query, ...more });
  const said = async (query, more = {}) => (await write(query, more)).text;
  const stock = async () =>
    (await db.server.sql('select n from stock order by id')).map(([n]) => Number(n));
  const UNCHANGED = [5, 5, 7];

  test('a dry run reports what would change, and what it leaves', async () => {
    const { data, text } = await write('delete from stock', { dryRun: true });
    expect(data).toMatchObject({ committed: false, changed: 3 });
    expect(text).toContain(
      db.pick({
        postgres: 'moves: 2 deleted; stock: 3 deleted.',
        mysql: 'cascades are not counted',
        sqlite: 'change 2 more',
      }),
    );
    expect(await said('insert into moves (stock_id) values (2)', { dryRun: true })).toMatch(
      db.pick({
        postgres: /moves: 1 inserted\. .*sequence moves_id_seq/,
        mysql: /AUTO_INCREMENT/,
        sqlite: /change: 1\.$/,
      }),
    );
    expect(await stock()).toEqual(UNCHANGED);
  });

  test('expectRows commits only on that count', async () => {
    expect(await said('update stock set n = 0', { expectRows: 2 })).toMatch(
      /is 2, but this would change 3/,
    );
    expect(await said('delete from stock where id = 1', { expectRows: 0 })).toMatch(/^Rolled back/);
    expect(await said('drop table moves', { expectRows: 0 })).toMatch(/^Refused/);
    expect(await stock()).toEqual(UNCHANGED);
    expect(await said('update stock set n = 0', { expectRows: 3 })).toMatch(/^Committed/);
    expect(await stock()).toEqual([0, 0, 0]);
  });

  test.for([
    'delete from stock',
    'UPDATE stock SET n = 0 -- where id = 1',
    'update stock set n = (select max(d) from digits where d < 3)',
    'with x as (select 1 where 1 = 1) delete from stock',
    'update stock set n = 0 where id = 1; delete from stock',
    ...db.pick({
      postgres: [
        'with gone as (delete from stock returning 1) select * from gone where true',
        'explain analyze delete from stock',
      ],
      other: [],
    }),
  ])('%s needs a count or a confirmation', async (sql) => {
    expect(await said(sql)).toMatch(/^Refused/);
    expect(await stock()).toEqual(UNCHANGED);
  });

  test('the user is asked only about what can run, and is told of a missing WHERE', async () => {
    const asked = [];
    const elicit = ({ message }) => (asked.push(message), { action: 'accept', content: {} });
    const asking = await openForTest({ url: db.server.url, write: true }, { elicit });
    const run = (query, more = {}) => asking.call('execute_sql', { query, ...more });
    for (const sql of [
      'commit',
      'vacuum',
      'delete from nowhere',
      'update stock set typo = 1',
      'delet from stock',
    ]) {
      expect((await run(sql)).isError).toBe(true);
    }
    expect((await run('delete from stock', { dryRun: true })).data.changed).toBe(3);
    expect(asked).toEqual([]);
    expect((await run('delete from stock')).data).toMatchObject({ committed: true, changed: 3 });
    expect(asked).toEqual([expect.stringContaining('DELETE has no WHERE')]);
  });

  test('several statements are one transaction, and share the parameters', async () => {
    const [first, second] = db.pick({ postgres: ['$1', '$2'], other: ['?', '?'] });
    const sql = `update stock set n = n - ${first} where id < 3; -- it's; moved
      update stock set n = n + ${second} where id = 3 and ';' = ';';`;
    expect(await said(sql, { params: [1, 2], expectRows: 2 })).toMatch(/^Rolled back/);
    expect(await said(sql, { params: [1] })).toContain('takes 2 parameter');
    expect(await said(sql, { params: [1, 2], expectRows: 3 })).toContain('3 (by statement: 2, 1)');
    expect(await stock()).toEqual([4, 4, 9]);
  });

  test('rows that only matched are not called changed', async () => {
    expect(await said('update stock set n = 5 where id > 0')).toMatch(
      db.pick({
        mysql: /changed: 1\. Another 2 matched/,
        other: /counts every row that an UPDATE matches/,
      }),
    );
  });

  if (db.kind === 'mysql') return mysqlCases(db, said, stock);

  test('DDL is rolled back with the rest', async () => {
    const body = db.pick({
      postgres:
        'create function one() returns int begin atomic select case when true then 1 end; end',
      sqlite: 'create trigger one after insert on fresh begin select case when 1 then 2 end; end',
    });
    const sql = `create table fresh (a int); ${body}; insert into fresh values (1)`;
    expect(await said(sql, { dryRun: true })).toContain('would change: 1 (by statement: -, -, 1)');
    expect(await deck.error('select * from fresh')).toMatch(/not exist|no such table/);
  });

  test('a dry run fails where the commit would', async () => {
    await db.server.sql(
      'create table later (id integer references stock deferrable initially deferred)',
    );
    for (const dryRun of [true, false]) {
      expect(await said('insert into later values (9)', { dryRun })).toMatch(/foreign key/i);
    }
  });

  if (db.kind !== 'postgres') return;

  test('a dry run calls no function whose effect would stay', async () => {
    expect(await said("select setval('moves_id_seq', 1)", { dryRun: true })).toMatch(
      /^Refused.*setval/,
    );
  });

  test("the server's notices are passed on", async () => {
    expect(await said('drop table if exists nothing')).toContain(
      '"nothing" does not exist, skipping',
    );
  });
}

function mysqlCases(db, said, stock) {
  test("the server's note on a rounded value is passed on", async () => {
    expect(await said('update stock set n = 1.26 where id = 1')).toContain(
      "Data truncated for column 'n'",
    );
  });

  test('an upsert counts each row that it changed once', async () => {
    const upsert = 'into stock values (1, 5), (3, 5), (4, 5) on duplicate key update n = 5';
    for (const verb of ['insert', 'insert ignore']) {
      expect(await said(`${verb} ${upsert}`, { dryRun: true })).toContain('would change: 2.');
    }
    expect(await said('insert into stock values (1, 5) on duplicate key update n = 5')).toContain(
      'changed: 0.',
    );
    expect(await said('replace into stock values (2, 1), (5, 1)')).toContain('changed: 2.');
  });

  test('what cannot be rolled back is refused, or else reported', async () => {
    await db.server.sql(`create table plain (a int primary key) engine = MyISAM;
      create view plain_view as select a from plain; create table audited (a int);
      create trigger audit after insert on audited for each row insert into plain values (new.a)`);
    for (const table of ['plain', 'test.`plain`', 'plain_view', 'audited']) {
      for (const option of [{ dryRun: true }, { expectRows: 2 }]) {
        expect(await said(`insert into ${table} (a) values (1)`, option)).toMatch(
          /^Refused.*MyISAM/,
        );
      }
    }
    expect(await said('truncate moves', { dryRun: true })).toMatch(/^Refused.*TRUNCATE/);
    expect(await db.server.sql('select * from plain')).toEqual([]);
    expect(await said('insert into plain values (1), (1)')).toMatch(
      /Duplicate.*may have taken effect/,
    );
    expect(
      await said('delete from stock where id in (select a from plain)', { dryRun: true }),
    ).toContain('would change: 1.');
    expect(await stock()).toHaveLength(3);
  });
}
