import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as delay } from 'node:timers/promises';
import type { Pool } from 'undici';
import { inRepository } from '../../scripts/launch.ts';
import { configFlags } from '../harness/adders.ts';
import { httpClient, poolTo } from '../harness/clients.ts';
import { type Row, timed } from '../harness/measure.ts';
import { HTTP, gateway, startHttp } from '../harness/server.ts';

const HEAP_MB = 512;
const ENV = { WATCH_STALLS: '1', NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` };
const heavy = {
  command: process.execPath,
  args: [inRepository('bench/harness/heavy-server.ts')],
  prefix: '',
};

const numbered = (count: number) => Array.from({ length: count }, (_, key) => `"k${key}":0`).join();
const repeated = (count: number, value: string) => `[${`${value},`.repeat(count - 1)}${value}]`;
const request = (method: string, params: string) =>
  `{"jsonrpc":"2.0","id":${Math.floor(Math.random() * 1e9)},"method":"${method}","params":{${params}}}`;
const call = (name: string, args: string, meta = '') =>
  request('tools/call', `"name":"${name}","arguments":{${args}},"_meta":{${meta}}`);
const search = (query: string) => call('search_tools', `"query":"${query}"`);

/** What is sent, and what the answer must hold. They run in order, on one gateway. */
const REQUESTS: [measure: string, body: string, expected: string][] = [
  [
    'A URI of 2,000 dashes',
    request('resources/read', `"uri":"repo://${'a-'.repeat(2000)}/x"`),
    'not found',
  ],
  ['A batch of 2 million numbers', `[${'1,'.repeat(2e6)}${'9'.repeat(20)}]`, 'limits.values'],
  ['1.3 million objects', call('take', `"a":${repeated(1.3e6, '{}')}`), 'limits.values'],
  ['300,000 _meta keys', call('take', '', numbered(3e5)), 'The message holds'],
  ['At the limit: 49,000 objects', call('take', `"a":${repeated(49_000, '{}')}`), '"xx"'],
  ['At the limit: 24,000 exact decimals', call('take', `"a":${repeated(24_000, '1.10')}`), '"xx"'],
  ['At the limit of _meta keys', call('take', '', numbered(9990)), '"xx"'],
  ['At the limit of argument keys', call('take', numbered(9990)), '"xx"'],
  ['First search of 5,000 tools', search('pre1x1'), 'pre1x1'],
  ['A shared prefix, 40 times', search('pre '.repeat(40)), '"result"'],
  ["An upstream's 30 MB of text", call('text', '"bytes":30000000'), 'xxxx'],
  ["An upstream's 100,000 rows", call('rows', '"rows":100000'), '"amount":1}'],
  [
    "An upstream's 20,000 rows with exact decimals",
    call('rows', '"rows":20000,"amount":"1.10"'),
    '1.10',
  ],
  ["An upstream's 800,000 rows", call('rows', '"rows":800000'), 'values'],
];

/** Opens a 2025 session, and gives a way to POST any text in it. */
async function sessionOn(pool: Pool) {
  const headers = { 'content-type': 'application/json', accept: 'application/json' };
  const post = (body: string, more?: object, to = pool) =>
    to.request({ path: '/mcp', method: 'POST', headers: { ...headers, ...more }, body });
  const hello =
    '"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}';
  const opened = await post(request('initialize', hello));
  await opened.body.dump();
  const session = { 'mcp-session-id': opened.headers['mcp-session-id'] };
  return (body: string, to?: Pool) => post(body, session, to);
}

/** A gateway with a capped heap, which stops at the end of the scope. */
async function capped(config: object, plugins: string) {
  const server = await startHttp(
    gateway([...HTTP, ...configFlags(config), '--plugins', plugins], ENV),
  );
  const pool = poolTo(server.port, 128);
  return {
    ...server,
    pool,
    async [Symbol.asyncDispose]() {
      await pool.destroy();
      await server.stop();
    },
  };
}

type Capped = Awaited<ReturnType<typeof capped>>;

async function watched(
  server: Capped,
  measure: string,
  work: () => Promise<unknown>,
): Promise<Row[]> {
  await server.usage(true);
  // The collection above was a long turn too.
  await delay(20);
  await server.usage();
  await work();
  await delay(20);
  const { stallMs, peakRss } = await server.usage();
  return [
    { measure: `${measure}: longest stall`, unit: 'ms', ours: stallMs, atMost: 100 },
    {
      measure: `${measure}: peak memory so far`,
      unit: 'MB',
      ours: peakRss / 2 ** 20,
      atMost: 2 * HEAP_MB,
    },
  ];
}

async function largeMessages(): Promise<Row[]> {
  const config = { mcpServers: { heavy }, toolSearch: true, resultCharacters: false };
  await using server = await capped(config, 'heavy');
  const post = await sessionOn(server.pool);
  // The first call waits for the upstream's lists.
  await (await post(call('take', ''))).body.dump();
  const rows: Row[] = [];
  for (const [measure, body, expected] of REQUESTS) {
    const send = async () => {
      const text = await (await post(body)).body.text();
      if (!text.includes(expected)) throw new Error(`${measure} gave ${text.slice(0, 300)}`);
    };
    rows.push(...(await watched(server, measure, send)));
  }
  const leaveUnread = async () => {
    for (let client = 0; client < 60; client++)
      (await post(call('text', '"bytes":30000000'))).body.on('error', () => {});
  };
  return [...rows, ...(await watched(server, '60 results of 30 MB, none read', leaveUnread))];
}

async function slowQueries(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true }));
  const file = join(folder, 'empty.db');
  new DatabaseSync(file).exec('create table t (n)');
  const sources = { main: { url: `sqlite:${file}` } };
  await using server = await capped({ plugins: { db: { sources } } }, 'db');
  const send = await httpClient(server.pool, 'modern');
  const query = (sql: string) =>
    send('tools/call', { name: 'query_database', arguments: { query: sql } });
  const endless =
    'with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n';
  await query('select 1');
  for (let slow = 0; slow < 6; slow++) query(endless).catch(() => {});
  await delay(1000);
  let ms = NaN;
  const measure = '`select 1` behind six slow SQLite queries';
  const rows = await watched(
    server,
    measure,
    async () => (ms = await timed(() => query('select 1'))),
  );
  return [...rows, { measure: `${measure}: wait`, unit: 'ms', ours: ms, atMost: 1000 }];
}

async function frozenReplica(): Promise<Row[]> {
  const support: { startRedis(): Promise<{ url: string; stop(): Promise<void> }> } = await import(
    inRepository('tests/support/redis.ts')
  );
  await using stack = new AsyncDisposableStack();
  const redis = stack.adopt(await support.startRedis(), (one) => one.stop());
  const owner = stack.use(await capped({ redis: redis.url }, 'system'));
  const other = stack.use(await capped({ redis: redis.url }, 'system'));
  const post = await sessionOn(owner.pool);
  const expectStatus = async (status: number) => {
    const { statusCode, body } = await post(call('get_time', ''), other.pool);
    const text = await body.text();
    if (statusCode !== status) throw new Error(`A forwarded call gave ${statusCode}: ${text}`);
  };
  await expectStatus(200);
  owner.child.kill('SIGSTOP');
  stack.defer(() => void owner.child.kill('SIGCONT'));
  let ms = NaN;
  const measure = 'A call forwarded to a frozen replica';
  const rows = await watched(
    other,
    measure,
    async () => (ms = await timed(() => expectStatus(502))),
  );
  return [...rows, { measure: `${measure}: wait`, unit: 'ms', ours: ms, atMost: 10_000 }];
}

/** How long one request holds up all others, and how much memory it takes, under a heap cap. */
export default async function stalls(): Promise<Row[]> {
  return [...(await largeMessages()), ...(await slowQueries()), ...(await frozenReplica())];
}
