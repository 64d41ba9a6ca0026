import { randomInt } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import { postStateless, request, toolCall } from '../support/wire.ts';
import { anyOf, newMark, openClient } from './client.ts';
import { CALLERS } from './world.ts';

const marked = (tool, args) => async (client) => {
  const mark = newMark();
  return [await client.call(tool, args(mark)), mark];
};
const select = (source, query) =>
  marked('query_database', (mark) => ({ source, query, params: [mark] }));

const TAKES_TASKS = {
  'io.modelcontextprotocol/clientCapabilities': {
    extensions: { 'io.modelcontextprotocol/tasks': {} },
  },
};

const strangerTo = ({ caller }) => CALLERS.find((name) => name !== caller);

/** Begins a task, and gives a way to ask any replica about it, as its caller or as another. */
async function beginTask(urls, { caller }, name, args) {
  const send = async (as, method, params) =>
    (await openClient(urls, as, 'modern')).send(method, { ...params, _meta: TAKES_TASKS });
  const { result } = await send(caller, 'tools/call', { name, arguments: args });
  expect(result).toMatchObject({ resultType: 'task' });
  return (method, as = caller) => send(as, method, { taskId: result.taskId });
}

const asTask = (urls, tool, args) => async (client) => {
  const mark = newMark();
  const ask = await beginTask(urls, client, tool, { mark, ...args });
  let answer;
  while ((answer = await ask('tasks/get')).result?.status === 'working') await delay(100);
  expect((await ask('tasks/get', strangerTo(client))).text).not.toContain(mark);
  return [answer, mark];
};

/** Ordinary requests by name. Each returns its answer, and what a right answer contains. */
export const requestsTo = ({ urls, pages }) => ({
  echo: marked('echo', (message) => ({ message })),
  postgres: select('pg', 'select $1::text'),
  sqlite: select('lite', 'select ?'),
  page: marked('fetch_page', (mark) => ({ url: `${pages.url}/?${mark}` })),
  dify: marked('generate_dify', (message) => ({ message })),
  'new upstream': marked('new_same', (mark) => ({ mark })),
  'old upstream': marked('old_same', (mark) => ({ mark })),
  task: asTask(urls, 'long_work', { ms: 400 }),
  'relayed task': asTask(urls, 'slow_work', { ms: 50, now: true }),
  web: async (client) => [
    await client.call('search_web', { query: `tides ${randomInt(50)}` }),
    'Tide tables',
  ],
  documents: async (client) => [
    await client.call('search_documents', { query: 'high water' }),
    'noon',
  ],
  weather: async (client) => [
    await client.call('get_current_weather', { city: `${randomInt(50)},10` }),
    'Open-Meteo',
  ],
  chart: async (client) => [await client.call('weather_chart', { city: '10,10' }), 'image/png'],
  list: async (client) => [await client.send('tools/list'), 'query_database'],
  async calculator(client) {
    const n = BigInt(randomInt(1e9));
    return [await client.call('calculate', { expression: `${n}^3` }), String(n ** 3n)];
  },
  async prompt(client) {
    const code = newMark();
    return [await client.send('prompts/get', { name: 'code_review', arguments: { code } }), code];
  },
  async paging(client) {
    const mark = newMark();
    const query = 'select $1::text, n from generate_series(1, 20) n';
    const first = await client.call('query_database', {
      source: 'pg',
      query,
      params: [mark],
      limit: 10,
    });
    if (first.failed) return [first, mark];
    const [cursor] = /pd_[\w-]+(?:\.\w+)*/.exec(first.text);
    const stranger = await openClient(urls, strangerTo(client), 'modern');
    expect((await stranger.call('query_database', { cursor })).text).not.toContain(mark);
    return [await client.call('query_database', { cursor }), mark];
  },
});

async function leaveDuring(begin) {
  const leave = new AbortController();
  // The response is held, and never read.
  const response = begin(leave.signal).catch(() => {});
  await delay(randomInt(5, 1500));
  leave.abort();
  await response;
}

/** What bad clients do. */
export const misbehaviourAt = ({ urls }) => ({
  vanish(client) {
    const _meta = anyOf([{}, { progressToken: 1 }]);
    const [tool, args] = anyOf([
      ...['wait', 'new_wait', 'old_wait'].map((name) => [name, { ms: 3000 }]),
      [
        'query_database',
        { source: 'pg', query: 'select count(*) from generate_series(1, 1000000)' },
      ],
      ['work', { job: 'spin', timeoutMs: 300 }],
    ]);
    return leaveDuring((signal) =>
      client.begin(toolCall(newMark(), tool, args, { _meta }), signal),
    );
  },
  async 'abandoned or cancelled task'(client) {
    const tool = anyOf(['long_work', 'slow_work']);
    const ask = await beginTask(urls, client, tool, { ms: 3000, now: true });
    if (randomInt(2)) expect((await ask('tasks/cancel')).failed).toBe(false);
  },
  'unread answer': (client) =>
    leaveDuring((signal) =>
      client.begin(toolCall(newMark(), 'same', { big: 'x'.repeat(1e6) }), signal),
    ),
  'unread stream'({ headers }) {
    if ('mcp-session-id' in headers)
      return leaveDuring((signal) => fetch(anyOf(urls), { headers, signal }));
    const notifications = { toolsListChanged: true, resourceSubscriptions: ['system://info'] };
    const listen = request(1, 'subscriptions/listen', { notifications });
    return leaveDuring((signal) => postStateless(anyOf(urls), listen, headers, signal));
  },
  'abandoned sessions': ({ caller }) =>
    Promise.all(Array.from({ length: 20 }, () => openClient(urls, caller, 'legacy'))),
});

async function killUpstream(client, name) {
  const { failed, result } = await client.call(`${name}_pid`, {});
  if (!failed) process.kill(Number(result.content[0].text), 'SIGKILL');
}

/** What goes wrong around the gateway. */
export const faultsIn = ({ postgres, redis, restart }) => ({
  'replica restart': restart,
  'PostgreSQL restart': () =>
    postgres
      .halt()
      .then(() => delay(500))
      .then(postgres.resume),
  'new upstream killed': (client) => killUpstream(client, 'new'),
  'Redis restart': () =>
    redis
      .halt()
      .then(() => delay(500))
      .then(redis.resume),
  'old upstream killed': (client) => killUpstream(client, 'old'),
});
