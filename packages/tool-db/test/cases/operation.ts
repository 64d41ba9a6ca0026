import { expect, test } from 'vitest';
import { openForTest } from '../databases.ts';

export function operationCases(db) {
  const endless = db.pick({
    postgres: 'select pg_sleep(600) as endless',
    mysql: 'select sleep(600) as endless',
    sqlite:
      'with recursive r(n) as (select 1 union all select n + 1 from r) select count(*) from r, digits',
  });
  // A running SQLite query holds a lock that keeps writers out.
  const running = async () => {
    if (db.kind === 'sqlite') {
      const lock = db.server.sql('PRAGMA busy_timeout = 0; begin exclusive; rollback');
      return lock.then(
        () => 0,
        () => 1,
      );
    }
    const list = db.pick({
      postgres:
        "select 1 from pg_stat_activity where state = 'active' and query like '%as endless'",
      mysql: "select 1 from information_schema.processlist where info like '%as endless'",
    });
    return (await db.server.sql(list)).length;
  };

  test('a slow query blocks no other, and cancelling it stops it in the database', async () => {
    const deck = await openForTest({ url: db.server.url, timeoutSeconds: 600 });
    const cancel = new AbortController();
    const slow = deck.query(endless, {}, { signal: cancel.signal }).catch((error) => error);
    await expect.poll(running).toBe(1);
    expect(await deck.rows('select 1')).toEqual([[1]]);
    cancel.abort();
    await slow;
    await expect.poll(running).toBe(0);
    expect(await deck.rows('select 2')).toEqual([[2]]);
  });

  test("one caller's slow queries leave room for another caller", async () => {
    const deck = await openForTest({ url: db.server.url, timeoutSeconds: 600, connections: 1 });
    const cancel = new AbortController();
    const slow = [1, 2, 3].map(() => deck.query(endless, {}, { signal: cancel.signal }));
    await expect.poll(running).toBe(1);
    const other = await deck.as('other');
    expect((await other.call('query_database', { query: 'select 1' })).data.rows).toEqual([[1]]);
    cancel.abort();
    await Promise.allSettled(slow);
    await expect.poll(running).toBe(0);
  });

  test('the time limit is reported, never a made-up result', async () => {
    const deck = await openForTest({ url: db.server.url, timeoutSeconds: 0.3 });
    expect(await deck.error(endless)).toContain('time limit of 0.3 s');
    await expect.poll(running).toBe(0);
  });

  test('the health check names the server, and an administrator', async () => {
    const [{ ok, message }] = await db.deck.check();
    expect([ok, message.includes(db.name)]).toEqual([true, true]);
    expect(message.includes('administrator')).toBe(db.kind !== 'sqlite');
  });

  test("an error keeps the database's own words", async () => {
    expect(await db.deck.error('select nme from customers')).toMatch(
      db.pick({
        postgres:
          /column "nme" does not exist.*Hint: Perhaps .*customers.name.*Position 8: nme from/s,
        mysql: /Unknown column 'nme'.*1054/,
        sqlite: /no such column: nme/,
      }),
    );
    expect(await db.deck.rows('select 1')).toEqual([[1]]);
  });

  test('an error in a late row is an error, not a short result', async () => {
    const fails = db.pick({
      postgres: '1 / (5 - d)',
      mysql: 'exp(d * 150)',
      sqlite: "json(iif(d = 5, '{', '1'))",
    });
    expect(await db.deck.error(`select ${fails} from digits`)).toMatch(/zero|range|malformed/);
  });

  test('a query that failed or was capped leaves no lock', async () => {
    await db.server.sql('create table locked as select n from thousand');
    await db.deck.query('select 1 from locked a, locked b');
    await db.deck.query('select abs(-9223372036854775807 - n) from locked');
    await db.server.sql('drop table locked');
    expect(await db.deck.error('select * from locked')).toMatch(/locked.*exist|no such table/);
  });
}
