import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { findHypopg } from '../../../../tests/support/postgres.ts';
import { openForTest } from '../databases.ts';

const AILING = {
  postgres: `create table ailing (id serial primary key, a int, b int) with (autovacuum_enabled = off);
    insert into ailing (a, b) select n % 100, n from generate_series(1, 5000) n; analyze ailing;
    create sequence shared; create table filled (n smallint default nextval('shared'));
    select setval('shared', 30000); create index only_some on ailing (a) where b < 0`,
  mysql: `create table ailing (id tinyint auto_increment primary key, a int, b int);
    insert into ailing values (120, 1, 1)`,
  sqlite: `create table ailing (id integer primary key, a int, b int references customers);
    pragma foreign_keys = off; insert into ailing values (1, 1, 99);
    create index only_some on ailing (a) where b < 0`,
};

export function diagnosisCases(db) {
  beforeAll(() =>
    db.server.sql(
      `${db.pick(AILING)}; create index short on ailing (a); create index longer on ailing (a, id)`,
    ),
  );
  const check = (args = {}, deck = db.deck) => deck.call('check_database', args);
  async function sections(deck = db.deck) {
    const { data } = await check({}, deck);
    return Object.fromEntries(data.sections.map((section) => [section.topic, section]));
  }

  test('what ails a database is found, and every topic can be asked', async () => {
    const found = await sections();
    expect(found['Duplicate indexes'].findings).toEqual([
      'short (a) on ailing is covered by longer (a, id)',
    ]);
    const expected = db.pick({
      postgres: {
        'Sequences near their end': 'shared, filling filled.n (smallint), is at 30000 of 32767',
        'Unused indexes': 'longer on ailing',
        'Overdue vacuum or statistics': 'autovacuum is off for it',
        'Foreign keys without an index': 'orders (customer_id)',
      },
      mysql: { 'AUTO_INCREMENT near its end': 'is at 120: 94% used' },
      sqlite: { 'Rows that break a foreign key': '1 row(s) of ailing have no parent in customers' },
    });
    for (const [topic, finding] of Object.entries(expected)) {
      expect(found[topic].findings.join()).toContain(finding);
    }
    expect(
      Object.values(found)
        .flatMap(({ notSeen }) => notSeen)
        .join(),
    ).not.toMatch(/SQLSTATE|error|no such/);
  });

  if (db.kind === 'sqlite') return;

  test('what a login may not see is never called healthy', async () => {
    await db.server.sql(
      db.pick({
        postgres: "create role nosy login password 'x'; create extension pg_stat_statements",
        mysql: "create user nosy identified by 'x'; grant select on test.ailing to nosy",
      }),
    );
    const found = await sections(
      await openForTest({ url: db.server.url.replace(/admin:.*@/, 'nosy:x@') }),
    );
    const hidden = db.pick({ postgres: 'Sequences near their end', mysql: 'Long transactions' });
    for (const topic of ['Locks', hidden]) expect(found[topic].status).toBe('unknown');
    expect(found['Slowest queries'].notSeen.join()).toMatch(/hidden|denied/);
  });

  test('a wait for a lock is found, without the strings of its statement', async () => {
    const deck = await openForTest({ url: db.server.url, write: true, timeoutSeconds: 600 });
    const cancel = new AbortController();
    const sleep = db.pick({ postgres: 'pg_sleep', mysql: 'sleep' });
    const update = "update ailing set b = length('private') where a = 1";
    const writes = [1, 2].map(() =>
      deck.call(
        'execute_sql',
        { query: `${update}; select ${sleep}(600)` },
        { signal: cancel.signal },
      ),
    );
    onTestFinished(async () => {
      cancel.abort();
      await Promise.allSettled(writes);
    });
    await expect
      .poll(async () => (await sections()).Locks.findings.join())
      .toMatch(/^Session \d+ .*session \d+.*length\('…'\)/);
  });

  if (db.kind !== 'postgres') return;

  test.runIf(findHypopg())('indexes are tried and found, and leave no trace', async () => {
    const query = 'select * from ailing where b = $1';
    expect((await check({ query, params: [5] })).text).toContain('CREATE EXTENSION hypopg');
    await db.server.sql('create extension hypopg');
    const { data } = await check({ query, params: [5] });
    expect(data.indexes).toEqual(['CREATE INDEX ON public.ailing (b)']);
    expect(data.costWithIndexes).toBeLessThan(data.cost / 5);
    const given = (...indexes) => check({ query, params: [5], indexes });
    expect((await given('create index on customers (name)')).text).toContain('would use none');
    expect((await given('create index on ailing (b)', 'create index on typo (a)')).isError).toBe(
      true,
    );
    expect((await db.deck.query(`explain ${query}`, { params: [5] })).text).toContain('Seq Scan');
  });
}
