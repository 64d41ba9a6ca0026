// What tool-db does when a database runs out of memory, holds a lock or restarts.
import { expect, onTestFinished, test } from 'vitest';
import { openForTest } from '../../packages/tool-db/test/databases.ts';
import { onEachEngine } from '../../packages/tool-db/test/engines.ts';

onEachEngine((db) => {
  test('a value far larger than an answer does not fill the memory', async () => {
    const [sql, outcome] = db.pick({
      postgres: ["select repeat(repeat('x', 1000), 40000)", /cut, 40000000 bytes in all/],
      mysql: ["select v, v, v from (select repeat('x', 12000000) as v) t", /row is over 32 MB/],
      sqlite: ['select zeroblob(9e8), zeroblob(9e8), zeroblob(9e8)', /over 512 MB/],
    });
    expect((await db.deck.query(sql)).text).toMatch(outcome);
    expect(await db.deck.rows('select 1')).toEqual([[1]]);
  });

  if (db.kind === 'sqlite') return;
  const ownId = db.pick({ postgres: 'pg_backend_pid()', mysql: 'connection_id()' });

  test('DDL gives up waiting for a table lock, and changes nothing', async () => {
    await db.server.sql('create table held as select 1 as n');
    const deck = await openForTest({ url: db.server.url, write: true, timeoutSeconds: 600 });
    const sleep = db.pick({ postgres: 'pg_sleep', mysql: 'sleep' });
    const cancel = new AbortController();
    const holder = deck.query(`select ${sleep}(600) from held`, {}, { signal: cancel.signal });
    onTestFinished(async () => {
      cancel.abort();
      await holder.catch(() => {});
    });
    const sleepers = db.pick({
      postgres: "select 1 from pg_stat_activity where wait_event = 'PgSleep'",
      mysql: "select 1 from information_schema.processlist where state = 'User sleep'",
    });
    await expect.poll(() => db.server.sql(sleepers)).toHaveLength(1);
    const { text } = await deck.call('execute_sql', { query: 'alter table held add m int' });
    expect(text).toMatch(/lock (?:wait )?timeout/i);
    expect(await deck.rows('select * from held')).toEqual([[1]]);
  });

  test('a dropped connection or a restart costs at most one clear error', async () => {
    const ca = db.server.certificates.ca;
    const deck = await openForTest({ url: `${db.server.url}?sslrootcert=${ca}` });
    const recovers = async () => {
      expect((await deck.query('select 1')).text).toMatch(
        /1 row|connection to the database was lost/,
      );
      expect(await deck.rows('select 1')).toEqual([[1]]);
    };
    const ids = await Promise.all([1, 2, 3].map(() => deck.rows(`select ${ownId}`)));
    const kill = (id) =>
      db.pick({ postgres: `select pg_terminate_backend(${id})`, mysql: `kill ${id}` });
    await db.server.sql([...new Set(ids.map(kill))].join(';'));
    await recovers();

    await db.server.halt();
    await deck.query('select 1');
    expect(await deck.error('select 1')).toMatch(/Cannot connect.*ECONNREFUSED/);
    await db.server.resume();
    await recovers();
  });
});
