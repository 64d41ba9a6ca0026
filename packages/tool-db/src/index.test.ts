import { spawnSync } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { readdir, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { connect } from '@plugdeck/core/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort, scratchFolder } from '../../../tests/support/environment.ts';
import plugin from './index.ts';

async function open(options) {
  const deck = await connect(plugin, options);
  onTestFinished(() => deck.close());
  return deck;
}
const ask = async (deck, query, more = {}) =>
  (await deck.call('query_database', { query, ...more })).text;
const toolsOf = async (deck) => (await deck.client.listTools()).tools;

describe('choosing a source', () => {
  test('with nothing configured, the labelled sample is served, read-only', async () => {
    const deck = await open({});
    const { data, text } = await deck.call('query_database', {
      query: 'select count(*) from orders',
    });
    expect(data.rows).toEqual([[10]]);
    for (const answer of [text, data.note, (await deck.call('describe_database', {})).text]) {
      expect(answer).toContain('sample data');
    }
    const tools = await toolsOf(deck);
    expect(tools.map(({ name }) => name).sort()).toEqual([
      'chart_query',
      'check_database',
      'describe_database',
      'export_query',
      'query_database',
    ]);
    const listed = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    expect(JSON.stringify(listed).length).toBeLessThan(4200);
  });

  test('the environment counts only when the plugin is named, and then never gives way to the sample', async () => {
    const port = String(await freePort());
    for (const env of [
      { DATABASE_URL: `postgres://ann:hunter2-pw@127.0.0.1:${port}/shop` },
      {
        DB_HOST: '127.0.0.1',
        DB_PORT: port,
        DB_USER: 'ann',
        DB_PASSWORD: 'hunter2-pw',
        DB_NAME: 'shop',
      },
    ]) {
      expect(JSON.stringify(await toolsOf(await open({ env, named: false })))).toContain('sample');
      const deck = await open({ env, named: true });
      const answer = await ask(deck, 'select 1');
      expect(answer).toContain(`Cannot connect to the database at 127.0.0.1:${port}`);
      const shown = [answer, await toolsOf(deck), await deck.client.listResources()];
      shown.push(deck.logs, await deck.check());
      expect(shown.at(-1)).toMatchObject([{ ok: false }]);
      expect(JSON.stringify(shown)).not.toMatch(/hunter2|sample/);
    }
  });

  test('start-up and listings connect to nothing', async () => {
    let connections = 0;
    const server = createServer((socket) => {
      connections++;
      socket.destroy();
    });
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const url = `mysql://127.0.0.1:${server.address().port}`;
    const deck = await open({ config: { sources: { a: { url } } } });
    await Promise.all([toolsOf(deck), deck.client.listResources()]);
    expect(await ask(deck, 'select 1')).toContain('Cannot connect');
    expect(connections).toBe(1);
  });

  test('a mistyped SQLite path creates no file, even for a write', async () => {
    const folder = await scratchFolder();
    const deck = await open({
      config: { sources: { a: { url: `sqlite:${folder}/typo.db`, write: true } } },
    });
    expect(await ask(deck, 'select 1')).toContain('no SQLite file at');
    expect((await deck.call('execute_sql', { query: 'create table t (a)' })).isError).toBe(true);
    expect(await readdir(folder)).toEqual([]);
  });

  test('a SQLite process ends after 60 s without work', async () => {
    const started = vi.fn();
    subscribe('child_process', started);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const deck = await connect(plugin);
    onTestFinished(() => {
      unsubscribe('child_process', started);
      vi.useRealTimers();
      return deck.close();
    });
    const startsOneAfter = async (ms) => {
      vi.advanceTimersByTime(ms);
      started.mockClear();
      await deck.call('query_database', { query: 'select 1' });
      return started.mock.calls.length > 0;
    };
    expect(await startsOneAfter(0)).toBe(true);
    expect(await startsOneAfter(59_999)).toBe(false);
    expect(await startsOneAfter(60_000)).toBe(true);
  });

  test('a SQLite file that was replaced is read anew', async () => {
    const url = await emptyFile();
    const deck = await open({ config: { sources: { a: { url, write: true } } } });
    await deck.call('execute_sql', { query: 'create table t (a)' });
    expect(await ask(deck, 'select * from t')).toContain('0 rows');
    await rename((await emptyFile()).slice('sqlite:'.length), url.slice('sqlite:'.length));
    expect(await ask(deck, 'select * from t')).toContain('no such table');
  });

  test('a hot journal is rolled back by a source that may write, and explained by others', async () => {
    const url = await emptyFile();
    const crash = `const db = new (require('node:sqlite').DatabaseSync)(process.argv[1]);
      db.exec('create table t (a); pragma cache_size = 1; begin; insert into t values (zeroblob(1e6))');
      process.kill(process.pid, 'SIGKILL')`;
    spawnSync(process.execPath, ['-e', crash, url.slice('sqlite:'.length)]);
    const deck = await open({ config: { sources: { ro: { url }, rw: { url, write: true } } } });
    const read = (source) => ask(deck, 'select * from t', { source });
    expect(await read('ro')).toMatch(/hot journal.*Do not delete.*sqlite3/);
    expect(await read('rw')).toContain('0 rows');
    expect(await read('ro')).toContain('0 rows');
    const [{ inputSchema }] = await toolsOf(deck);
    expect(inputSchema.properties.source.enum).toEqual(['ro', 'rw']);
  });

  test('a bad URL stops start-up without repeating it', async () => {
    const config = { sources: { shop: { url: 'postgres://ann:hunter2/x@127.0.0.1/shop' } } };
    const { message } = await open({ config }).catch((error) => error);
    expect(message).toMatch(/"shop".*percent-encode/);
    expect(message).not.toContain('hunter2');
  });
});

test('a source that a caller may not use is in no tool, resource, completion or error', async () => {
  const url = await emptyFile();
  const sources = { shop: { url, write: true }, payroll: { url, write: true } };
  const queries = { wages: { description: 'From payroll.', source: 'payroll', sql: 'select 1' } };
  const deck = await open({ config: { sources, queries } });
  const sees = (entry) =>
    entry.isView ||
    (entry.source ? [entry.source] : entry.sources).some(({ name }) => name !== 'payroll');
  const guest = await deck.as({ id: 'guest', sees });
  const { client } = guest;
  const tools = await toolsOf(guest);
  const ref = { type: 'ref/resource', uri: 'db://{source}/tables/{table}' };
  const completed = await client.complete({ ref, argument: { name: 'source', value: '' } });
  expect(completed.completion.values).toEqual(['shop']);
  expect(JSON.stringify([tools, await client.listResources()])).not.toContain('payroll');
  for (const { name, inputSchema } of tools) {
    const args = { source: 'payroll', ...(inputSchema.properties.query && { query: 'select 1' }) };
    expect((await guest.call(name, args)).text).toMatch(/source "payroll".*: shop\.$/);
  }
});

async function emptyFile() {
  const path = join(await scratchFolder(), 'empty.db');
  await writeFile(path, '');
  return `sqlite:${path}`;
}

describe('execute_sql', () => {
  const tables = async (deck) =>
    (await deck.call('query_database', { query: 'select name from sqlite_schema' })).data.rows;

  test('is destructive, and writes only to a source that is named and allows it', async () => {
    const url = await emptyFile();
    const deck = await open({
      config: { sources: { live: { url }, scratch: { url, write: true } } },
    });
    const { annotations } = (await toolsOf(deck)).find(({ name }) => name === 'execute_sql');
    expect(annotations).toMatchObject({ destructiveHint: true, idempotentHint: false });
    const write = async (source, query = 'create table t (a)') =>
      (await deck.call('execute_sql', { query, source })).text;
    expect(await write(undefined)).toBe('Name a source. These can be written to: scratch.');
    expect(await write('scrtch')).toContain('Did you mean "scratch"?');
    expect(await write('live')).toContain('read-only');
    expect(await write('scratch', "attach ':memory:' as other")).toContain('ATTACH is refused');
    expect(await write('scratch')).toBe('Committed.');
  });

  test.for(['modern', 'legacy'])('asks a %s client first, and obeys the answer', async (era) => {
    const asked = [];
    const answers = [{ action: 'decline' }, { action: 'accept', content: {} }];
    const elicit = ({ message }) => answers[asked.push(message) - 1];
    const deck = await open({
      era,
      elicit,
      config: { sources: { a: { url: await emptyFile(), write: true } } },
    });
    const write = () => deck.call('execute_sql', { query: 'create table t (a)' });
    expect((await write()).text).toContain('did not confirm');
    expect(await tables(deck)).toEqual([]);
    await write();
    expect(await tables(deck)).toEqual([['t']]);
    expect(asked[1]).toContain('create table t (a)');
  });
});

test('a replayed or forged confirmation writes nothing', async () => {
  const config = { sources: { a: { url: await emptyFile(), write: true } } };
  const deck = await open({ config, elicit: () => ({ action: 'accept', content: {} }) });
  await deck.call('execute_sql', { query: 'create table t (a)' });
  const { transport } = deck.client;
  const sent = vi.spyOn(transport, 'send');
  await deck.call('execute_sql', { query: 'insert into t values (1)' });
  const [confirmed] = sent.mock.calls.find(([message]) => message.params?.inputResponses);

  const received = [];
  const { onmessage } = transport;
  transport.onmessage = (message) =>
    typeof message.id === 'string' ? received.push(message) : onmessage(message);
  const { params } = confirmed;
  await transport.send({ ...confirmed, id: 'replayed' });
  await transport.send({
    ...confirmed,
    id: 'forged',
    params: { ...params, requestState: undefined },
  });
  await expect.poll(() => received.length).toBe(2);
  expect(JSON.stringify(received)).not.toContain('Committed');
  expect(await ask(deck, 'select * from t')).toContain('1 row.');
});

describe('saved queries', () => {
  const byStatus = {
    description: 'Orders in a status.',
    sql: 'select id from orders where status = ?1 and (?2 is null or ordered_on >= ?2) order by id limit ?3',
    parameters: {
      status: { type: 'string', enum: ['open', 'shipped'] },
      since: { type: 'date', optional: true },
      most: { type: 'integer', default: 2 },
    },
  };

  test('become read-only tools with typed parameters', async () => {
    const deck = await open({ config: { queries: { orders_by_status: byStatus } } });
    const call = (args) => deck.call('orders_by_status', args);
    expect((await call({ status: 'shipped' })).data.rows).toEqual([[1], [2]]);
    expect((await call({ most: '9', since: '2026-03-01', status: 'shipped' })).data.rows).toEqual([
      [7],
      [8],
    ]);
    expect((await call({ status: 'lost' })).isError).toBe(true);
    expect((await call({ status: 'open', since: '1/2/2026' })).isError).toBe(true);
    const tool = (await toolsOf(deck)).find(({ name }) => name === 'orders_by_status');
    expect(tool).toMatchObject({
      annotations: { readOnlyHint: true },
      inputSchema: { required: ['status'] },
    });
  });

  test('page by themselves', async () => {
    const queries = { pairs: { description: 'Pairs.', sql: 'select 1 from orders, order_items' } };
    const deck = await open({ config: { queries } });
    const { cursor } = (await deck.call('pairs', {})).data;
    expect((await deck.call('pairs', { cursor })).text).toContain('Rows 101-190 of 190.');
  });

  test.for([
    [{ sql: 'delete from orders' }, /read-only/],
    [{ sql: 'select ?' }, /takes 1 parameter/],
    [{ source: 'other' }, /no source "other"/],
    [{ parameters: { n: { type: 'integer', default: 'x' } } }, /default of "n"/],
  ])('a mistake like %j stops start-up', async ([change, reason]) => {
    await expect(
      open({ config: { queries: { broken: Object.assign({}, byStatus, change) } } }),
    ).rejects.toThrow(reason);
  });
});
