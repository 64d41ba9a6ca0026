// The limits of docs/limits.md, each just below and just above, on a server with a capped heap.
// Sizes and counts are the defaults. Times are set shorter.
import { request as httpRequest } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { limitsSchema } from '@plugdeck/core/host';
import { Pool } from 'undici';
import { expect, it, onTestFinished } from 'vitest';
import {
  connectClient,
  fixture,
  run,
  serveGateway,
  textOf,
  withConfig,
} from '../support/gateway.ts';
import { bearer, keysFor } from '../support/team.ts';
import {
  asLines,
  initialize,
  messagesIn,
  openSession,
  post,
  postStateless,
  request,
  stateless,
  statelessHeaders,
  toolCall,
} from '../support/wire.ts';

const LIMITS = limitsSchema.parse({});
const PLUGIN = fixture('limits-plugin.js');
const env = { NODE_OPTIONS: '--max-old-space-size=256' };

const flagsFor = async (limits = {}, settings = {}) => [
  '--plugins',
  PLUGIN,
  ...(await withConfig({ limits, resultCharacters: false, plugins: { [PLUGIN]: settings } })),
];

async function serve(limits?, settings?) {
  const gateway = await serveGateway(await flagsFor(limits, settings), { env });
  const send = async (message) => {
    const { result, error } = await (await postStateless(gateway.url, message)).json();
    return result ?? error;
  };
  const call = async (name, args) => {
    const answer = await send(toolCall(1, name, args));
    return answer.message ?? textOf(answer);
  };
  return { ...gateway, send, call };
}

const ofSize = (bytes) => {
  const withPadding = (padding) => JSON.stringify(toolCall(1, 'ignore', { padding }));
  return withPadding('x'.repeat(bytes - withPadding('').length));
};
// The message, its params and its arguments are three levels.
const ofDepth = (depth) =>
  JSON.stringify(
    toolCall(1, 'ignore', { deep: JSON.parse('['.repeat(depth - 3) + ']'.repeat(depth - 3)) }),
  );
const ofLength = (length) =>
  JSON.stringify(Array.from({ length }, (_, id) => toolCall(id + 1, 'ignore')));

it.each([
  ['limits.messageBytes', ofSize, LIMITS.messageBytes],
  ['limits.nesting', ofDepth, LIMITS.nesting],
  ['a batch holds', ofLength, 100],
])('%s, over HTTP and stdio', async (named, make, limit) => {
  const { url } = await serve();
  const session = await openSession(url);
  const overHttp = async (body) => (await post(url, body, session)).text();
  const overStdio = async (body) =>
    (await run(await flagsFor(), { input: asLines(initialize(), body), env })).stdout;
  for (const send of [overHttp, overStdio]) {
    expect(await send(make(limit))).toContain('"text":"ok"');
    expect(await send(make(limit + 1))).toContain(named);
  }
});

it('resultBytes, in a result', async () => {
  const { call } = await serve();
  expect((await call('produce', { bytes: LIMITS.resultBytes })).length).toBe(
    LIMITS.resultBytes - 4,
  );
  expect(await call('produce', { bytes: LIMITS.resultBytes + 1 })).toContain('limits.resultBytes');
});

it.each(['a session', 'a stateless call'])(
  'resultBytes, unread on the stream of %s',
  async (kind) => {
    const gateway = await serve();
    const readLate = async (megabytes) => {
      const call = toolCall(1, 'flood', { megabytes }, { _meta: { progressToken: 1 } });
      const [body, own] =
        kind === 'a session'
          ? [call, await openSession(gateway.url)]
          : [stateless(call), statelessHeaders(call)];
      const headers = {
        ...own,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      };
      const response = await new Promise((resolve) =>
        httpRequest(gateway.url, { method: 'POST', headers }, resolve).end(JSON.stringify(body)),
      );
      response.on('error', () => {});
      await expect
        .poll(() => gateway.log())
        .toMatch(new RegExp(`"megabytes":${megabytes}|cancelled`));
      await new Promise((resolve) => response.resume().on('close', resolve));
      return response.complete;
    };
    expect(await readLate(31)).toBe(true);
    // The sockets' own buffers hold some megabytes more.
    expect(await readLate(48)).toBe(false);
  },
);

it('unreadBytes, shared fairly', async () => {
  const MB = 2 ** 20;
  const keys = keysFor({ greedy: 'all', modest: 'all' });
  const config = { auth: { keys }, profiles: { all: {} }, limits: { unreadBytes: 60 * MB } };
  const flags = await withConfig({ ...config, resultCharacters: false });
  const { url } = await serveGateway(['--plugins', PLUGIN, ...flags], { env });
  const unread = [];
  for (const name of ['modest', 'greedy', 'greedy', 'greedy', 'greedy'])
    unread.push(await postStateless(url, toolCall(1, 'produce', { bytes: 19 * MB }), bearer(name)));
  const read = await Promise.allSettled(unread.map((response) => response.json()));
  expect(read.map(({ status }) => status === 'fulfilled')).toEqual([
    true,
    false,
    false,
    true,
    true,
  ]);
});

it('callSeconds', async () => {
  const { call } = await serve({ callSeconds: 1 });
  expect(await call('wait', { ms: 900 })).toBe('ok');
  expect(await call('wait', { ms: 1100 })).toContain('time limit of 1 s');
});

it('concurrentCalls', async () => {
  const gateway = await serve();
  const headers = await openSession(gateway.url);
  const leave = new AbortController();
  onTestFinished(() => leave.abort());
  const calls = Array.from({ length: LIMITS.concurrentCalls + 1 }, (_, id) =>
    toolCall(id, 'wait', { ms: 50_000 }),
  );
  while (calls.length > 0)
    post(gateway.url, calls.splice(0, 100), headers, leave.signal).catch(() => {});
  await expect.poll(() => gateway.log()).toContain(`"held":${LIMITS.concurrentCalls}`);
  expect(await gateway.call('ignore')).toContain('limits.concurrentCalls');
});

it.each([
  ['questionSeconds', { rounds: 1 }, 500, 'ok'],
  ['questionSeconds', { rounds: 1 }, 2500, /timed out/],
  ['rounds of questions', { rounds: 100 }, 0, 'ok'],
  ['rounds of questions', { rounds: 101 }, 0, /100 rounds/],
])('%s: %j, each answered after %i ms', async (_, args, ms, said) => {
  const { url } = await serve({ questionSeconds: 2 });
  const setUp = (client) =>
    client.setRequestHandler('elicitation/create', () =>
      delay(ms, { action: 'accept', content: {} }),
    );
  const client = await connectClient(url, {
    era: 'legacy',
    capabilities: { elicitation: {} },
    setUp,
  });
  expect(textOf(await client.callTool({ name: 'ask', arguments: args }))).toMatch(said);
});

it('pageSize', async () => {
  const own = (await (await serve()).send(request(1, 'tools/list'))).tools.length;
  const pageWith = async (count) =>
    (await serve({}, { moreTools: count - own })).send(request(1, 'tools/list'));
  expect(await pageWith(LIMITS.pageSize)).not.toHaveProperty('nextCursor');
  expect(await pageWith(LIMITS.pageSize + 1)).toHaveProperty('nextCursor');
});

it('sessions', async () => {
  const { url } = await serve();
  const pool = new Pool(new URL(url).origin, { connections: 8 });
  onTestFinished(() => pool.destroy());
  const open = async () => {
    const headers = { 'content-type': 'application/json' };
    const { statusCode, body } = await pool.request({
      path: '/mcp',
      method: 'POST',
      headers,
      body: JSON.stringify(initialize()),
    });
    await body.dump();
    return statusCode;
  };
  expect(new Set(await Promise.all(Array.from({ length: LIMITS.sessions }, open)))).toEqual(
    new Set([200]),
  );
  expect(await open()).toBe(503);
});

it('sessionIdleSeconds and handleSeconds', async () => {
  const { url, call } = await serve({ sessionIdleSeconds: 2, handleSeconds: 2 });
  const [session, handle] = [await openSession(url), await call('keep', { count: 1, bytes: 1 })];
  const after = async (ms) => {
    await delay(ms);
    return [
      (await post(url, request(1, 'ping'), session)).status,
      await call('recall', { handle }),
    ];
  };
  expect(await after(1200)).toEqual([200, 'ok']);
  expect(await after(3300)).toEqual([404, 'gone']);
});

it('subscriptions', async () => {
  const subscribe = (_, id) => request(id + 1, 'resources/subscribe', { uri: `item://${id}` });
  const input = asLines(
    initialize(),
    ...Array.from({ length: LIMITS.subscriptions + 1 }, subscribe),
  );
  const refused = messagesIn((await run(await flagsFor(), { input, env })).stdout).filter(
    (one) => one.error,
  );
  expect(refused).toMatchObject([
    {
      id: LIMITS.subscriptions + 1,
      error: { message: expect.stringContaining('limits.subscriptions') },
    },
  ]);
});

it.each([
  ['handles', LIMITS.handles, 1],
  ['handleBytes', 128, LIMITS.handleBytes / 128 - 100],
])('%s', async (_, count, bytes) => {
  const { call } = await serve();
  expect(await call('recall', { handle: await call('keep', { count, bytes }) })).toBe('ok');
  expect(await call('recall', { handle: await call('keep', { count: count + 1, bytes }) })).toBe(
    'gone',
  );
});

it('shutdownSeconds', async () => {
  const gateway = await serve({ shutdownSeconds: 2 });
  const answers = Promise.all([1500, 4000].map((ms) => gateway.call('wait', { ms })));
  await delay(700);
  expect(await gateway.stop()).toBe(0);
  expect(await answers).toEqual(['ok', 'The server shut down before this call finished.']);
});

it("a URI's length, a completion's time and a pool's queue", async () => {
  const { send, call } = await serve();
  const read = (length) =>
    send(request(1, 'resources/read', { uri: 'item://'.padEnd(length, 'x') }));
  expect((await read(4096)).contents).toHaveLength(1);
  expect((await read(4097)).message).toContain('not found');

  const ref = { type: 'ref/resource', uri: 'item://{id}' };
  const complete = (value) =>
    send(request(1, 'completion/complete', { ref, argument: { name: 'id', value } }));
  expect(await Promise.all(['4900', '5100'].map(complete))).toMatchObject([
    { completion: { values: ['ok'] } },
    { message: expect.stringContaining('time limit of 5 s') },
  ]);

  expect(await call('jobs', { count: 2 + 256 })).toBe('ok');
  expect(await call('jobs', { count: 2 + 257 })).toContain('Too much work is waiting');
});
