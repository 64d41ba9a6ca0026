// The limits in the README of tool-db, each just below and just above, in its built bin.
// Sizes and counts are the defaults. Its own tests try idle times, caches and the number of tables.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run, serveGateway, textOf, withConfig } from '../support/gateway.ts';
import { mariadbProgram, startMariadb } from '../support/mariadb.ts';
import { postgresProgram, startPostgres } from '../support/postgres.ts';

const bin = inRepository('packages/tool-db/dist/cli.js');
const flagsFor = (source) => withConfig({ plugins: { db: { sources: { main: source } } } });
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

async function open(source, { http = false } = {}) {
  const args = await flagsFor(source);
  const client = await connectClient(
    http ? (await serveGateway([...args, '--plugins', 'db'])).url : { bin, args },
  );
  async function call(name, args) {
    const result = await client.callTool({ name, arguments: args });
    return { ...result.structuredContent, text: textOf(result) };
  }
  return {
    query: (query, more = {}) => call('query_database', { query, ...more }),
    write: (query) => call('execute_sql', { query }),
    describe: async (args) => (await call('describe_database', args)).text,
  };
}

function serverFor(start) {
  const server = {};
  beforeAll(async () => void Object.assign(server, await start()));
  afterAll(() => server.stop());
  return server;
}

it.for([
  ['timeoutSeconds', 3600, 3601],
  ['maxRows', 100_000, 100_001],
  ['maxBytes', 16_000_000, 16_000_001],
  ['maxCellChars', 16_000, 16_001],
  ['maxCellChars', 100, 99],
  ['connections', 64, 65],
])('%s may be %i, and not %i', async ([key, good, bad]) => {
  const start = async (value) => run(await flagsFor({ url: 'sqlite:a.db', [key]: value }), { bin });
  const [accepted, refused] = await Promise.all([start(good), start(bad)]);
  expect(accepted.status).toBe(0);
  expect(refused.status).not.toBe(0);
  expect(refused.stderr).toContain(key);
});

describe.skipIf(!postgresProgram)('PostgreSQL', () => {
  const server = serverFor(startPostgres);
  const rowsOf = (value, count) => `select ${value} from generate_series(1, ${count})`;

  it('rows, bytes and values kept', async () => {
    const { query } = await open({ url: server.url });
    const note = async (value, count) => (await query(rowsOf(value, count))).note;
    expect(await note(1, 1000)).toContain('of 1000.');
    expect(await note(1, 1001)).toContain('first 1000 were kept (row cap)');
    // A value takes 4 bytes for its size.
    expect(await note("repeat('x', 9996)", 400)).toContain('of 400.');
    expect(await note("repeat('x', 9996)", 401)).toContain('first 400 were kept (size cap)');
    expect(await note("repeat(repeat('x', 1000), 1031)", 64)).toContain('of 64.');
    expect(await note("repeat(repeat('x', 1000), 1031)", 65)).toContain('first 64 were kept');
    const { rows } = await query("select repeat('x', 10000) union all select repeat('x', 10001)");
    expect(rows).toEqual([['x'.repeat(10_000)]]);
    expect((await query("select repeat('x', 10001)")).rows[0][0]).toMatchObject({ bytes: 10_001 });
  });

  it('rows, characters and columns on a page', async () => {
    const { query } = await open({ url: server.url });
    expect((await query(rowsOf(1, 100))).note).toBe('100 rows.');
    expect((await query(rowsOf(1, 101))).note).toContain('Rows 1-100 of 101.');
    expect((await query(rowsOf(1, 1000), { limit: 1000 })).note).toBe('1000 rows.');
    expect((await query('select 1', { limit: 1001 })).text).toMatch(/limit.*1000/);
    expect((await query(rowsOf("repeat('x', 1000)", 18))).note).toBe('18 rows.');
    const { text, ...data } = await query(rowsOf("repeat('x', 1000)", 19));
    expect(data.note).toContain('Rows 1-18 of 19.');
    expect(text.length + JSON.stringify(data).length).toBeLessThan(40_000);
    const wide = async (count) => (await query(`select ${times(count, () => '1 a').join()}`)).note;
    expect(await wide(250)).toBe('1 row.');
    expect(await wide(251)).toContain('last 1 column did not fit');
  });

  it('the size of a statement, and its parameters', async () => {
    const { query } = await open({ url: server.url });
    expect((await query('select 1'.padEnd(200_000))).rows).toEqual([[1]]);
    expect((await query('select 1'.padEnd(200_001))).text).toMatch(/query.*200000/);
    const bound = (count) =>
      query(`select cardinality(array[${times(count, (at) => `$${at + 1}`).join()}])`, {
        params: times(count, String),
      });
    expect((await bound(10_000)).rows).toEqual([[10_000]]);
    expect((await bound(10_001)).text).toMatch(/params.*10000/);
  });

  it('connections, and calls that wait for one', async () => {
    // Over stdio, fewer calls than this are read at a time.
    const { query } = await open({ url: server.url }, { http: true });
    await server.sql('create table gate ()');
    const holder = server.sql('begin; lock gate; select pg_sleep(200)').catch(() => {});
    const locks = (granted) =>
      server.sql(`select pid from pg_locks where relation = 'gate'::regclass and ${granted}`);
    await expect.poll(() => locks('granted')).toHaveLength(1);
    // So that no call needs a second turn, to look up the name of its type.
    await query('select 1');
    // As many again may pass slow ones, but the last of those is kept for another caller.
    const calls = times(7, () => query('select 1 from gate'));
    await expect.poll(() => locks('not granted')).toHaveLength(7);
    calls.push(...times(256 + 1, () => query('select 1 from gate')));
    expect((await Promise.race(calls)).text).toContain('Too many queries are waiting');
    await server.sql(`select pg_cancel_backend(${await locks('granted')})`);
    await holder;
    expect((await Promise.all(calls)).filter(({ rows }) => rows)).toHaveLength(263);
  });

  it('the times to run, to connect and to wait for a lock', async () => {
    async function connectsAfter(seconds) {
      const relay = createServer((client) => {
        const forward = () => pipeline(client, connect(server.port, '127.0.0.1'), client, () => {});
        const timer = setTimeout(forward, seconds * 1000);
        client.on('error', () => {}).on('close', () => clearTimeout(timer));
      });
      await once(relay.listen(0, '127.0.0.1'), 'listening');
      onTestFinished(() => void relay.close());
      const url = server.url.replace(`:${server.port}/`, `:${relay.address().port}/`);
      return (await (await open({ url })).query('select 1')).text;
    }
    const { query, write } = await open({ url: server.url, write: true, timeoutSeconds: 10 });
    async function lockedFor(seconds) {
      const table = `locked_${seconds}`;
      await server.sql(`create table ${table} ()`);
      const holder = server.sql(`begin; lock ${table}; select pg_sleep(${seconds})`);
      const locks = () =>
        server.sql(`select 1 from pg_locks where relation = '${table}'::regclass`);
      await expect.poll(locks).toHaveLength(1);
      return (await Promise.all([write(`delete from ${table} where true`), holder]))[0].text;
    }
    const sleep = async (seconds) => (await query(`select pg_sleep(${seconds})`)).text;
    const byDefault = await open({ url: server.url });
    expect((await byDefault.query('show statement_timeout')).rows).toEqual([['30s']]);
    const texts = [8, 11].flatMap((seconds) => [sleep(seconds), connectsAfter(seconds)]);
    expect(await Promise.all([...texts, lockedFor(4), lockedFor(8)])).toEqual(
      ['1 row', '1 row', 'time limit of 10 s', 'Cannot connect', 'Committed', 'lock timeout'].map(
        (text) => expect.stringContaining(text),
      ),
    );
  });

  it('tables and characters in one description', async () => {
    const db = await open({ url: server.url });
    const views = (from, to) =>
      server.sql(times(to - from, (at) => `create view v_${from + at} as select 1 a`).join(';'));
    await views(0, 25);
    expect(await db.describe({ filter: 'v_' })).toContain('a integer');
    await server.sql(
      times(7, (at) => `comment on view v_${at} is '${'x'.repeat(4000)}'`).join(';'),
    );
    expect(await db.describe({ filter: 'v_' })).toContain('a integer');
    await server.sql(`comment on view v_7 is '${'x'.repeat(4000)}'`);
    expect(await db.describe({ filter: 'v_' })).not.toContain('a integer');
    await server.sql(times(8, (at) => `comment on view v_${at} is null`).join(';'));
    await views(25, 26);
    expect(await db.describe({ filter: 'v_' })).not.toContain('a integer');
    await views(26, 200);
    expect(await db.describe({ filter: 'v_' })).not.toContain('more:');
    await views(200, 201);
    expect(await db.describe({ filter: 'v_' })).toContain('1 more:');
  });
});

describe.skipIf(!mariadbProgram)('MariaDB', () => {
  const server = serverFor(startMariadb);

  it('the size of a row', async () => {
    const { query } = await open({ url: server.url });
    const row = (bytes) => query(`select v, v, v, v from (select repeat('x', ${bytes / 4}) v) t`);
    expect((await row(2 ** 25 - 1000)).note).toContain('1 row.');
    expect((await row(2 ** 25 + 1000)).text).toContain('over 32 MB');
  });

  it('tables up to which keys that point at one are shown', async () => {
    const db = await open({ url: server.url });
    await server.sql(`create table a (id int primary key); create table b (id int references a (id));
      ${times(498, (at) => `create table t${at} (id int) engine = memory`).join(';')}`);
    expect(await db.describe({ table: 'a' })).toContain('REFERENCED BY b');
    await server.sql('create table last (id int)');
    expect(await db.describe({ table: 'a' })).toContain('too many tables');
  });
});

it('the memory of a SQLite process', async () => {
  const path = join(await scratchFolder(), 'empty.db');
  await writeFile(path, '');
  const { query } = await open({ url: `sqlite:${path}` });
  // Node itself takes about 60 MB. The count keeps the value alive for a moment.
  const holding = (mb) =>
    query(`with recursive r(n) as (select 1 union all select n + 1 from r where n < 1e6)
      select length(printf('%.*c', ${mb * 2 ** 20}, 'x')), (select count(*) from r)`);
  expect((await holding(400)).rows).toEqual([[400 * 2 ** 20, 1e6]]);
  expect((await holding(520)).text).toContain('over 512 MB');
});
