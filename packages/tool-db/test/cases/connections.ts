import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { openForTest } from '../databases.js';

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
    expect(text).toMatch(/password authentication failed|Access denied|needs TLS/);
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
    expect((await deck.call('execute_sql', { query: 'delete from orders' })).text).toMatch(
      /denied|read-only/,
    );
    expect((await deck.check())[0].message).not.toContain('administrator');
  });

  test('many calls at once share a bounded number of connections', async () => {
    const deck = await openForTest({ url: db.server.url, connections: 2 });
    const ids = await Promise.all(Array.from({ length: 30 }, () => deck.rows(`select ${ownId}`)));
    expect(new Set(ids.map(String)).size).toBe(2);
  });

  test('a dropped connection or a restart costs at most one clear error', async () => {
    const ca = db.server.certificates.ca;
    const deck = await withUrl((url) => `${url}?sslrootcert=${ca}`);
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
  }, 120_000);

  if (db.name !== 'MySQL') return;

  test("MySQL's default login says that it needs TLS or the server's key", async () => {
    await db.server.sql("create user fresh identified by 'first-login'");
    const url = `mysql://fresh:first-login@127.0.0.1:${db.server.port}`;
    expect(await (await openForTest({ url })).error('select 1')).toContain('needs TLS');
    const key = `${db.server.folder}/data/public_key.pem`;
    const deck = await openForTest({ url: `${url}?serverPublicKey=${key}` });
    expect(await deck.rows('select 1')).toEqual([[1]]);
  });
}
