import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { openForTest } from '../databases.ts';

export function connectionCases(db) {
  const withUrl = (change) => openForTest({ url: change(db.server.url) });
  const ownId = db.pick({ postgres: 'pg_backend_pid()', mysql: 'connection_id()' });

  test('a Unix socket works', async () => {
    const deck = await withUrl((url) => `${url}?host=${db.server.socketPath ?? db.server.folder}`);
    expect(await deck.rows('select 1')).toEqual([[1]]);
  });

  test('a wrong password is named as the cause, and not repeated', async () => {
    const deck = await withUrl((url) => url.replace('S3cret', 'Wr0ng'));
    const text = await deck.error('select 1');
    expect(text).toMatch(/password authentication failed|Access denied/);
    expect(text).not.toContain('Wr0ng');
  });

  test('the least-privilege login of the docs reads and describes, and no more', async () => {
    const page = await readFile(new URL('../../../../docs/database.md', import.meta.url), 'utf8');
    const [postgres, mysql] = Array.from(page.matchAll(/```sql\n(.*?)```/gs), ([, sql]) => sql);
    const database = db.pick({ postgres: 'postgres', mysql: 'test' });
    await db.server.sql(db.pick({ postgres, mysql }).replace('shop', database));
    const url = `${db.server.url.replace(/admin:.*@/, 'model:change-me@')}?sslmode=no-verify`;
    const deck = await openForTest({ url, write: true });
    expect(await deck.rows('select count(*) from order_names')).toEqual([[3]]);
    const { text } = await deck.call('describe_database', { table: 'orders' });
    expect(text).toMatch(/PRIMARY KEY.*FOREIGN KEY/s);
    expect(
      (await deck.call('execute_sql', { query: 'delete from orders where id = 10' })).text,
    ).toMatch(/denied|read-only/);
    expect((await deck.check())[0].message).not.toContain('administrator');
  });

  test("a login's own, lower time limit is kept", async () => {
    const [limit, restore] = db.pick({
      postgres: ["alter role admin set statement_timeout = '20s'", 'alter role admin reset all'],
      MariaDB: [
        'alter user admin with max_statement_time 20',
        'alter user admin with max_statement_time 0',
      ],
      MySQL: ['set global max_execution_time = 20000', 'set global max_execution_time = 0'],
    });
    const show = db.pick({
      postgres: 'show statement_timeout',
      MariaDB: 'select @@max_statement_time',
      MySQL: 'select @@max_execution_time div 1000',
    });
    await db.server.sql(limit);
    onTestFinished(() => db.server.sql(restore));
    for (const [timeoutSeconds, kept] of [
      [30, 20],
      [10, 10],
    ]) {
      const deck = await openForTest({ url: db.server.url, timeoutSeconds, connections: 1 });
      // The second call follows a reset of the connection.
      for (const _ of [1, 2]) expect(parseInt(String(await deck.rows(show)))).toBe(kept);
    }
  });

  test('many calls at once share a bounded number of connections', async () => {
    const deck = await openForTest({ url: db.server.url, connections: 2 });
    const ids = await Promise.all(Array.from({ length: 30 }, () => deck.rows(`select ${ownId}`)));
    // A third opens if the machine is so busy that these count as slow.
    expect(new Set(ids.map(String)).size).toBeOneOf([2, 3]);
  });

  if (db.kind === 'postgres') postgresCases(db, withUrl);

  if (db.name !== 'MySQL') return;

  test("MySQL's default login works on loopback, and with the server's key", async () => {
    await db.server.sql("create user fresh identified by 'first-login'");
    const url = `mysql://fresh:first-login@127.0.0.1:${db.server.port}`;
    expect(await (await openForTest({ url })).rows('select 1')).toEqual([[1]]);
    await db.server.sql('flush privileges');
    const key = `${db.server.folder}/data/public_key.pem`;
    const deck = await openForTest({ url: `${url}?serverPublicKey=${key}` });
    expect(await deck.rows('select 1')).toEqual([[1]]);
  });
}

function postgresCases(db, withUrl) {
  test('an aggregate gets parallel workers, also behind a view', async () => {
    // Without the leader's help, only a worker can compute this.
    await db.server
      .sql(`create table wide as select n from generate_series(1, 3000) n; analyze wide;
      create function worker() returns int stable parallel safe language plpgsql as
        'begin return pg_backend_pid(); end';
      create view workers as select max(worker()) as pid from wide`);
    const options = [
      'parallel_setup_cost',
      'min_parallel_table_scan_size',
      'parallel_leader_participation',
    ];
    const deck = await withUrl(
      (url) => `${url}?options=${options.map((name) => `-c ${name}=0`).join(' ')}`,
    );
    expect(await deck.rows('select pid <> pg_backend_pid() from workers')).toEqual([[true]]);
  });

  test('a missing password is asked for', async () => {
    const deck = await withUrl((url) => url.replace(/admin:.*@/, 'admin@'));
    expect(await deck.error('select 1')).toContain('Put the password in the URL');
  });

  test("the URL's schema is searched first, and a mistyped one is an error", async () => {
    await db.server.sql('create schema "Old Shop"; create table "Old Shop".orders ()');
    const count = 'select count(*) from orders';
    const quoted = await withUrl((url) => `${url}?currentSchema="$user","Old Shop"`);
    expect(await quoted.rows(count)).toEqual([[0]]);
    const mistyped = await withUrl((url) => `${url}?schema=old_shop`);
    expect(await mistyped.error(count)).toContain('schema "old_shop" does not exist');
  });

  test('a description says when row security hides rows from the login', async () => {
    await db.server.sql('create table own (a int); alter table own enable row level security');
    const reader = await withUrl((url) => `${url}?options=-c role=pg_read_all_data`);
    const describe = async (deck) => (await deck.call('describe_database', { table: 'own' })).text;
    expect(await describe(reader)).toContain('Row security');
    expect(await describe(db.deck)).not.toContain('Row security');
  });
}
