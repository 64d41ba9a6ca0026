import { writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { launchHttp } from '../scripts/launch.ts';
import { connectClient, run, withConfig } from './support/gateway.ts';
import { startIssuer } from './support/issuer.ts';
import { TEAM, answerTo, bearer, follow, keysFor, logged, said } from './support/team.ts';
import {
  initialize,
  openSession,
  post,
  postStateless,
  request,
  stateless,
  statelessHeaders,
  toolCall,
} from './support/wire.ts';

const profiles = {
  admin: { admin: true },
  user: {},
  reader: { readOnly: true, deny: ['secret*', 'file:///secret/*', 'rows://*secret*'] },
  nothing: { allow: [] },
  slow: { rateLimit: { calls: 2, seconds: 600 } },
  narrow: { concurrentCalls: 1 },
};

let folder, gateway, issuer, url;
beforeAll(async () => {
  [folder, issuer] = await Promise.all([mkdtemp(join(tmpdir(), 'plugdeck-')), startIssuer()]);
  const keys = keysFor({
    ...Object.fromEntries(Object.keys(profiles).map((name) => [name, name])),
    colleague: 'user',
    old: 'admin',
  });
  keys.old.expires = '2020-01-01';
  const config = join(folder, 'plugdeck.json');
  writeFileSync(config, JSON.stringify({ auth: { keys, oauth: issuer.oauth }, profiles }));
  gateway = await launchHttp([...TEAM, '--sse', '--config', config], {
    env: { PLUGDECK_TOKEN: 'the-token' },
  });
  ({ url } = gateway);
});
afterAll(() => Promise.all([gateway.stop(), issuer.close(), rm(folder, { recursive: true })]));

const NAMED = {
  'tools/call': { name: 'pid', arguments: {} },
  'prompts/get': { name: 'hello' },
  'resources/read': { uri: 'file:///public/notes' },
  'completion/complete': {
    ref: { type: 'ref/resource', uri: 'file:///{+path}' },
    argument: { name: 'path', value: '' },
  },
};
const LISTS = {
  'tools/list': 'tools',
  'prompts/list': 'prompts',
  'resources/list': 'resources',
  'resources/templates/list': 'resourceTemplates',
};
const BOTH = { ...NAMED, ...Object.fromEntries(Object.keys(LISTS).map((name) => [name, {}])) };
const STATELESS = {
  ...BOTH,
  'server/discover': {},
  'subscriptions/listen': { notifications: { toolsListChanged: true } },
};
const IN_SESSION = {
  ...BOTH,
  ping: {},
  'logging/setLevel': { level: 'info' },
  'resources/subscribe': { uri: 'file:///public/notes' },
  'resources/unsubscribe': { uri: 'file:///public/notes' },
};
const FOR_ADMINS = ['GET /metrics', 'GET /console/api/status', 'POST /console/api/checks'];

/** Every guarded route and MCP method, as a function from headers to a response. */
async function everyRequest(owner) {
  const session = { 'mcp-session-id': (await openSession(url, owner))['mcp-session-id'] };
  const sse = follow(await fetch(new URL('/sse', url), { headers: owner }));
  await expect.poll(() => sse.text).toContain('sessionId');
  const messages = new URL(/data: (.*)/.exec(sse.text)[1], url);
  const all = new Map([
    ['initialize', (headers) => post(url, initialize(), headers)],
    ['POST /message', (headers) => post(messages, request(1, 'ping'), headers)],
  ]);
  for (const [method, params] of Object.entries(STATELESS)) {
    all.set(`2026 ${method}`, (headers) => postStateless(url, request(1, method, params), headers));
  }
  for (const [method, params] of Object.entries(IN_SESSION)) {
    all.set(`2025 ${method}`, (headers) =>
      post(url, request(method, method, params), { ...headers, ...session }),
    );
  }
  for (const name of ['initialized', 'cancelled', 'roots/list_changed']) {
    const notice = { jsonrpc: '2.0', method: `notifications/${name}`, params: { requestId: 9 } };
    all.set(notice.method, (headers) => post(url, notice, { ...headers, ...session }));
  }
  const ofConsole = ['session', 'owners', 'activity', `setup?url=${url}`].map(
    (name) => `GET /console/api/${name}`,
  );
  for (const line of [...FOR_ADMINS, ...ofConsole, 'GET /sse', 'GET /mcp', 'DELETE /mcp']) {
    const [method, path] = line.split(' ');
    all.set(line, (headers) =>
      fetch(new URL(path, url), { method, headers: { ...headers, ...session } }),
    );
  }
  return all;
}

async function statuses(requests, headers) {
  const found = {};
  for (const [name, send] of requests) {
    const response = await send(headers);
    await response.body?.cancel();
    found[name] = response.ok
      ? 'ok'
      : `${response.status} ${response.headers.get('www-authenticate')?.split(',')[0]}`;
  }
  return found;
}

describe('every route and method', () => {
  const token = async (claims) => bearer(await issuer.sign({ scope: 'plugdeck:admin', ...claims }));
  const MISSING = /^401 Bearer resource_metadata=/;
  const INVALID = /^401 Bearer error="invalid_token"$/;
  const WEAK = /^403 Bearer error="insufficient_scope"$/;

  it.each([
    ['no credentials', async () => ({}), MISSING],
    ['another scheme', async () => ({ authorization: 'Basic admin' }), MISSING],
    ['a wrong key', async () => bearer('wrong'), INVALID],
    ["a key's stored hash", async () => bearer(keysFor({ admin: '' }).admin.sha256), INVALID],
    ['an expired key', async () => bearer('old'), INVALID],
    ['an expired token', () => token({ exp: Date.now() / 1000 - 1 }), INVALID],
    ['a token for another audience', () => token({ aud: 'https://example.com' }), INVALID],
    ['a token of another issuer', () => token({ iss: 'https://example.com' }), INVALID],
    ['a token with no profile', () => token({ scope: 'openid' }), WEAK],
  ])('refuses %s', async (_, credentials, expected) => {
    const found = await statuses(await everyRequest(await token()), await credentials());
    expect(Object.keys(found)).toHaveLength(37);
    expect(Object.entries(found).filter(([, status]) => !expected.test(status))).toEqual([]);
  });

  it.each([
    ["an administrator's key", async () => bearer('admin'), []],
    ["an administrator's token", () => token(), []],
    ['PLUGDECK_TOKEN', async () => bearer('the-token'), []],
    ["a user's key", async () => bearer('user'), FOR_ADMINS],
    ["a user's token", () => token({ scope: 'plugdeck:user' }), FOR_ADMINS],
  ])('takes %s', async (_, credentials, refused) => {
    const headers = await credentials();
    const found = Object.entries(await statuses(await everyRequest(headers), headers));
    const failed = found.filter(([, status]) => status !== 'ok');
    expect(failed.map(([name, status]) => [name, status.slice(0, 3)])).toEqual(
      refused.map((name) => [name, '403']),
    );
  });

  it("finds no session in another caller's id", async () => {
    const found = await statuses(await everyRequest(bearer('user')), bearer('colleague'));
    const inSession = Object.entries(found).filter(([name]) =>
      /^2025|^notif|\/message| \/mcp/.test(name),
    );
    expect(new Set(inSession.map(([, status]) => status.slice(0, 3)))).toEqual(new Set(['404']));
  });

  it('is open only for probes, the page and the way to sign in', async () => {
    for (const path of ['/health', '/ready', '/', '/.well-known/oauth-protected-resource']) {
      expect((await fetch(new URL(path, url))).status).toBe(200);
    }
  });
});

describe.each([
  ['2026-07-28', async (name) => bearer(name)],
  ['a 2025 session', (name) => openSession(url, bearer(name))],
])('a profile in %s', (_, as) => {
  const ask = async (name, method, params) =>
    answerTo(url, request(1, method, params), await as(name));

  it('that allows nothing gets nothing', async () => {
    for (const [method, key] of Object.entries(LISTS)) {
      expect((await ask('nothing', method, {}))[key]).toEqual([]);
    }
    for (const [method, params] of Object.entries(NAMED)) {
      expect(await ask('user', method, params)).not.toHaveProperty('code');
      expect((await ask('nothing', method, params)).message).toMatch(/Unknown|not found/i);
    }
  });

  it('lists only what it may use', async () => {
    for (const method of Object.keys(LISTS)) {
      expect(JSON.stringify(await ask('user', method, {}))).toMatch(/secret/);
      expect(JSON.stringify(await ask('reader', method, {}))).not.toMatch(/secret|erase|confirm/);
    }
  });

  it('answers for a hidden name as for an unknown one, and never hints at it', async () => {
    for (const name of ['secret_tool', 'secret_tol', 'erase']) {
      expect(await said(url, name, {}, await as('reader'))).toBe(`Unknown tool "${name}".`);
    }
    for (const uri of ['file:///secret/a', 'file:///%73ecret%2Fa', 'file:///x/../secret/a']) {
      expect(await ask('user', 'resources/read', { uri })).toHaveProperty('contents');
      expect((await ask('reader', 'resources/read', { uri })).message).toMatch(/not found/i);
    }
  });

  it('completes only to what it may use', async () => {
    const values = async (who, uri, name, others) => {
      const params = { ref: { type: 'ref/resource', uri }, argument: { name, value: '' } };
      return (await ask(who, 'completion/complete', { ...params, context: { arguments: others } }))
        .completion.values;
    };
    const ROWS = 'rows://{base}/{table}';
    expect(await values('user', 'file:///{+path}', 'path')).toHaveLength(2);
    expect(await values('reader', 'file:///{+path}', 'path')).toEqual(['public/notes']);
    expect(await values('reader', ROWS, 'base')).toEqual(['shop']);
    expect(await values('reader', ROWS, 'table', { base: 'shop' })).toEqual(['orders']);
    expect(await values('reader', ROWS, 'table', { base: 'secret' })).toEqual([]);
    expect(await values('reader', ROWS, 'table')).toEqual([]);
  });
});

it('notifies a caller only of what it may see', async () => {
  const resourceSubscriptions = ['file:///secret/plans', 'file:///public/notes'];
  const notifications = { toolsListChanged: true, resourceSubscriptions };
  const listen = async (name) =>
    follow(
      await postStateless(url, request(1, 'subscriptions/listen', { notifications }), bearer(name)),
    );
  const [user, reader] = [await listen('user'), await listen('reader')];
  await said(url, 'add', { name: 'secret_new' }, bearer('user'));
  await expect.poll(() => user.text).toContain('tools/list_changed');
  for (const uri of resourceSubscriptions) await said(url, 'touch', { uri }, bearer('user'));
  await expect.poll(() => reader.text).toContain('resources/updated');
  await expect.poll(() => user.text).toMatch(/updated.*secret/);
  expect(reader.text).not.toMatch(/secret|list_changed/);
});

it('keeps handles and open questions to their caller', async () => {
  const cursor = await said(url, 'keep', { value: 'mine' }, bearer('user'));
  expect(await said(url, 'recall', { cursor }, bearer('colleague'))).toMatch(/expired/);
  expect(await said(url, 'recall', { cursor }, bearer('user'))).toBe('mine');

  const confirm = async (who, more) => {
    const message = stateless(toolCall(1, 'confirm', {}, more), { elicitation: {} });
    return (await post(url, message, { ...statelessHeaders(message), ...bearer(who) })).json();
  };
  const { requestState } = (await confirm('user')).result;
  const answer = {
    requestState,
    inputResponses: { name: { action: 'accept', content: { name: 'Ada' } } },
  };
  expect((await confirm('colleague', answer)).error.message).toMatch(/Invalid requestState/);
  expect((await confirm('user', answer)).result.content[0].text).toMatch(/^Ada/);
});

it('ends a stream when its token expires, and keeps the session for the next token', async () => {
  const as = async (claims) => bearer(await issuer.sign({ scope: 'plugdeck:user', ...claims }));
  const session = await openSession(url, await as());
  const brief = { ...session, ...(await as({ exp: Date.now() / 1000 + 2 })) };
  const stream = follow(await fetch(url, { headers: brief }));
  await expect.poll(() => stream.ended).toBe(true);
  expect(await said(url, 'pid', {}, brief)).toBe('The token has expired.');
  expect(await said(url, 'pid', {}, { ...session, ...(await as({ jti: 'next' })) })).toMatch(
    /^\d+$/,
  );
});

describe('limits', () => {
  it('refuse past the rate, over every kind of call, with a time to retry', async () => {
    const ask = (method) => answerTo(url, request(1, method, NAMED[method]), bearer('slow'));
    expect(await ask('prompts/get')).toHaveProperty('messages');
    expect(await ask('resources/read')).toHaveProperty('contents');
    const refusal = await ask('tools/call');
    expect(refusal.content[0].text).toMatch(/2 calls in 600 s.*Try again in (600|5\d\d) s/);
    expect(refusal._meta['plugdeck/retryAfterMs']).toBeGreaterThan(500_000);
    expect((await ask('resources/read')).message).toMatch(/Try again in \d+ s/);
  });

  it('refuse one call too many, and free the place of one that is cancelled', async () => {
    const leave = new AbortController();
    const waiting = postStateless(
      url,
      toolCall(1, 'wait', { ms: 50_000 }),
      bearer('narrow'),
      leave.signal,
    );
    await expect.poll(() => logged(gateway, 'waiting')).toHaveLength(1);
    expect(await said(url, 'pid', {}, bearer('narrow'))).toMatch(/running.*Try again in 1 s/);
    expect(await said(url, 'pid', {}, bearer('user'))).toMatch(/^\d+$/);
    leave.abort();
    await expect(waiting).rejects.toThrow('aborted');
    await expect.poll(() => said(url, 'pid', {}, bearer('narrow'))).toMatch(/^\d+$/);
  });
});

describe('--profile', () => {
  it('holds over stdio', async () => {
    const args = [
      ...TEAM,
      ...(await withConfig({ profiles: { one: { allow: ['pid'], rateLimit: { calls: 1 } } } })),
      '--profile',
      'one',
    ];
    const client = await connectClient({ args }, { era: 'legacy' });
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
      'pid',
      'read_result',
    ]);
    await expect(client.callTool({ name: 'erase' })).rejects.toThrow('Unknown tool');
    expect((await client.callTool({ name: 'pid' })).isError).toBeFalsy();
    expect((await client.callTool({ name: 'pid' })).isError).toBe(true);
  });

  it('stops start-up if it names no profile', async () => {
    const { status, stderr } = await run([
      ...TEAM,
      ...(await withConfig({ profiles })),
      '--profile',
      'raeder',
    ]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/no profile "raeder".*reader/)]);
  });
});
