import { expect, test } from 'vitest';
import { openForTest } from '../databases.ts';

const BILLION = `from ${Array.from('abcdefghi', (alias) => `digits ${alias}`).join()}`;

export function pagingCases(db) {
  const text = (chars) =>
    db.pick({ sqlite: `hex(zeroblob(${chars / 2}))`, other: `repeat('0', ${chars})` });

  test('pages are one snapshot, and belong to one caller', async () => {
    await db.server.sql('create table paged as select n from thousand where n < 250');
    const query = 'select n from paged order by n';
    let { data } = await db.deck.query(query);
    await db.server.sql('drop table paged');
    const stranger = await db.deck.as('stranger');
    expect((await stranger.call('query_database', { cursor: data.cursor })).text).toMatch(
      /unknown/,
    );
    expect((await db.deck.query('select 1', { cursor: data.cursor })).text).toMatch(
      /another query/,
    );

    const seen = [...data.rows];
    while (data.cursor) {
      ({ data } = await db.deck.call('query_database', { cursor: data.cursor }));
      seen.push(...data.rows);
    }
    expect(seen.flat()).toEqual(Array.from({ length: 250 }, (_, n) => n));
    expect(data).toMatchObject({ more: false, note: 'Rows 201-250 of 250.' });
  });

  test.for([
    `select 1 as n ${BILLION}`,
    `/* first */ with x as (select 1) select 1 as n ${BILLION}`,
    `select 1 as n ${BILLION} limit 900000000`,
  ])('the row cap holds for %s', async (sql) => {
    const { data } = await db.deck.query(sql, { limit: 1000 });
    expect(data.rows).toHaveLength(1000);
    expect(data).toMatchObject({ more: true, note: expect.stringContaining('narrow the query') });
    expect(data.cursor).toBeUndefined();
  });

  test('a result of exactly the cap is complete', async () => {
    const { data } = await db.deck.query('select n from thousand', { limit: 1000 });
    expect(data).toMatchObject({ more: false, note: '1000 rows.' });
  });

  test('the row cap does not reach inside a query', async () => {
    const inner = 'select 1 as n from thousand, digits union all select 1';
    expect(await db.deck.rows(`select count(*) from (${inner}) t`)).toEqual([[10_001]]);
    expect(await db.deck.rows(`with t as (${inner}) select count(*) from t`)).toEqual([[10_001]]);
  });

  test('a plan is a block of text, and the row cap does not change it', async () => {
    await db.server.sql(`create table sorted as select n + d * 1000 as k, n from thousand, digits;
      create index by_k on sorted (k); analyze ${db.pick({ mysql: 'table', other: '' })} sorted`);
    const deck = await openForTest({ url: db.server.url, maxRows: 20 });
    const { text: plan } = await deck.query(
      db.pick({
        postgres: 'explain select * from sorted order by n',
        mysql: 'explain select * from sorted order by k',
        sqlite: 'explain query plan select * from sorted where n in (select d from digits)',
      }),
    );
    expect(plan).toMatch(
      db.pick({
        postgres: /^```\nSort .*\n {2}-> {2}Seq Scan on sorted/s,
        MariaDB: /^```\nid: 1, .*type: ALL, .*Using filesort/,
        MySQL: /^```\n-> Sort: .*\n +-> Table scan/,
        sqlite: /^```\nSCAN sorted\nLIST SUBQUERY 1\n {2}SCAN digits/,
      }),
    );
  });

  test('the byte cap ends a result of large rows', async () => {
    const deck = await openForTest({ url: db.server.url, maxBytes: 20_000 });
    const { data } = await deck.query(`select ${text(4000)} as v from thousand`);
    expect(data.note).toMatch(/^Rows 1-4 of more than 5\..*size cap/);
  });

  test('a very wide row of long values fits one answer, and says what is left out', async () => {
    const columns = Array.from({ length: 300 }, (_, at) => `${text(20_000)} as c${at}`);
    const answer = await db.deck.query(`select ${columns.join()}`);
    expect(answer.text.length + JSON.stringify(answer.data).length).toBeLessThan(40_000);
    expect(answer.data.note).toMatch(/last 50 columns did not fit.*Long values are cut/);
    expect(answer.data.rows[0][249]).toMatchObject({ bytes: 20_000 });
  });

  if (db.kind === 'sqlite') return;

  test('no transaction is open once a first page is answered', async () => {
    expect((await db.deck.query('select n from thousand')).data.cursor).toBeDefined();
    const open = db.pick({
      postgres:
        "select pid from pg_stat_activity where application_name = 'plugdeck' and xact_start is not null",
      mysql: 'select trx_id from information_schema.innodb_trx',
    });
    expect(await db.server.sql(open)).toEqual([]);
  });
}
