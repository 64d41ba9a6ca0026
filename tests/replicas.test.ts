import { SSEClientTransport, Client } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { seal } from '../apps/gateway/src/cluster/messages.ts';
import { launchHttp } from '../scripts/launch.ts';
import { fixture, serveGateway, textOf, withConfig } from './support/gateway.ts';
import { localServer } from './support/local-server.ts';
import { redisServer, startRedis } from './support/redis.ts';
import { TEAM, bearer, follow, logged, said } from './support/team.ts';
import {
  messagesIn,
  openSession,
  post,
  postStateless,
  request,
  stateless,
  statelessHeaders,
  toolCall,
} from './support/wire.ts';

const ada = bearer('ada');
const pidOf = ({ child }) => String(child.pid);
const metric = async ({ url }, name) => {
  const text = await (await fetch(new URL('/metrics', url), { headers: ada })).text();
  return Number(RegExp(`^plugdeck_${name} (\\d+)`, 'm').exec(text)[1]);
};

// On a loaded machine a replica may start before it has reached Redis, or heard of another.
function joined(...replicas) {
  const figures = () => replicas.flatMap((one) => [metric(one, 'redis_up'), metric(one, 'peers')]);
  return expect.poll(() => Promise.all(figures())).not.toContain(0);
}

describe.skipIf(!redisServer)('two replicas', () => {
  let redis, a, b;
  const args = [...TEAM, '--sse', '--config', fixture('replicas.json')];
  const options = () => ({ env: { REDIS_URL: redis.url } });
  beforeAll(async () => {
    redis = await startRedis();
    [a, b] = await Promise.all([launchHttp(args, options()), launchHttp(args, options())]);
  });
  beforeEach(() => joined(a, b));
  afterAll(async () => {
    await Promise.all([a.stop(), b.stop()]);
    await redis.stop();
  });

  it('serve a session wherever its requests land, to its own caller only', async () => {
    const session = await openSession(a.url, ada);
    expect(await said(b.url, 'pid', {}, session)).toBe(pidOf(a));
    expect(await said(b.url, 'pid', {}, { ...session, ...bearer('bob') })).toMatch(/not found/);
    expect(await said(b.url, 'pid', {}, { ...session, ...bearer('wrong') })).toMatch(/wrong/);
    const stream = follow(await fetch(b.url, { headers: session }));
    await said(b.url, 'add', { name: 'fresh' }, session);
    await expect.poll(() => stream.text).toContain('tools/list_changed');
    expect((await fetch(b.url, { method: 'DELETE', headers: session })).status).toBe(200);
    await expect.poll(() => stream.ended).toBe(true);
    expect(await said(a.url, 'pid', {}, session)).toMatch(/not found/);
  });

  it('serve HTTP+SSE with its stream on one and its posts on the other', async () => {
    const crossed = (url, init) =>
      fetch(
        init?.method === 'POST'
          ? String(url).replace(new URL(a.url).host, new URL(b.url).host)
          : url,
        {
          ...init,
          headers: { ...Object.fromEntries(new Headers(init?.headers)), ...ada },
        },
      );
    const client = new Client({ name: 'test', version: '1' });
    onTestFinished(() => client.close());
    await client.connect(new SSEClientTransport(new URL('/sse', a.url), { fetch: crossed }));
    expect(textOf(await client.callTool({ name: 'pid' }))).toBe(pidOf(a));
  });

  it("bring a handle to its owner, and the client's leaving too", async () => {
    const cursor = await said(a.url, 'keep', { value: 'kept' }, ada);
    expect(await said(b.url, 'recall', { cursor }, ada)).toBe('kept');
    expect(await said(b.url, 'recall', { cursor }, bearer('bob'))).toMatch(/expired/);
    const leave = new AbortController();
    postStateless(b.url, toolCall(1, 'wait', { ms: 50_000, cursor }), ada, leave.signal).catch(
      () => {},
    );
    await expect.poll(() => logged(a, 'waiting')).toHaveLength(1);
    leave.abort();
    await expect.poll(() => logged(a, 'aborted')).toHaveLength(1);
  });

  it('take the answer to a question that the other put, and a confirmation only once', async () => {
    const call = async ({ url }, name, more) => {
      const message = stateless(toolCall(1, name, {}, more), { elicitation: {} });
      const { result, error } = await (
        await post(url, message, { ...statelessHeaders(message), ...ada })
      ).json();
      return (
        result?.content?.[0].text ??
        error?.message ?? {
          requestState: result.requestState,
          inputResponses: { name: { action: 'accept', content: { name: 'Ada' } } },
        }
      );
    };
    expect(await call(b, 'ask', await call(a, 'ask'))).toBe(`Ada at ${pidOf(b)}`);
    const answer = await call(a, 'confirm');
    expect(await call(b, 'confirm', answer)).toBe(`Ada at ${pidOf(a)}`);
    expect(await call(b, 'confirm', answer)).toMatch(/Invalid requestState/);
  });

  it("tell each other's clients of the changes that those may see", async () => {
    const uri = 'file:///public/notes';
    const notifications = {
      toolsListChanged: true,
      promptsListChanged: true,
      resourceSubscriptions: [uri],
    };
    const stream = follow(
      await postStateless(
        b.url,
        request(1, 'subscriptions/listen', { notifications }),
        bearer('bob'),
      ),
    );
    await said(a.url, 'add', { name: 'secret_new' }, ada);
    await said(a.url, 'add', { name: 'new', kind: 'prompt' }, ada);
    await expect.poll(() => said(a.url, 'touch', { uri }, ada)).toBe('true');
    await expect.poll(() => stream.text).toMatch(/prompts\/list_changed[^]*resources\/updated/);
    expect(stream.text).not.toContain('tools/list_changed');
  });

  it('hold one rate limit exactly', async () => {
    const calls = Array.from({ length: 40 }, (_, index) =>
      said([a, b][index % 2].url, 'pid', {}, bearer('limited')),
    );
    expect((await Promise.all(calls)).filter((text) => /^\d+$/.test(text))).toHaveLength(10);
  });

  it('forward to no address but one that a replica signed', async () => {
    const stranger = await localServer((_, response) => response.end('{"result":{}}'));
    onTestFinished(stranger.close);
    const here = { address: stranger.url, stage: 'ready', subscriptions: [] };
    const forged = seal('not the secret', { owner: '0123abcd', here });
    await redis.command('set', 'plugdeck:replica:0123abcd', forged);
    await redis.command('publish', 'plugdeck:events', forged);
    const session = { ...ada, 'mcp-session-id': `pd_0123abcd_${'x'.repeat(22)}` };
    expect((await post(a.url, request(1, 'ping'), session)).status).toBe(404);
    expect(stranger.requests).toEqual([]);
  });

  it('give 404 when the owner hangs up on a request, unless it may have written', async () => {
    const dying = await localServer((_, response) => response.destroy());
    onTestFinished(dying.close);
    const secret = await redis.command('get', 'plugdeck:secret');
    const here = { address: dying.url, stage: 'ready', subscriptions: [] };
    await redis.command(
      'set',
      'plugdeck:replica:4567abcd',
      seal(secret, { owner: '4567abcd', here }),
    );
    const session = { ...ada, 'mcp-session-id': `pd_4567abcd_${'x'.repeat(22)}` };
    const status = async (message) => (await post(a.url, message, session)).status;
    expect(await status(request(1, 'ping'))).toBe(404);
    expect(await status(request(2, 'tools/list'))).toBe(404);
    expect((await fetch(a.url, { headers: session })).status).toBe(404);
    expect(await status(toolCall(3, 'pid'))).toBe(502);
    expect(await status([request(4, 'ping'), toolCall(5, 'pid')])).toBe(502);
    expect(await status({ jsonrpc: '2.0', id: 0, result: { action: 'accept' } })).toBe(502);
    expect(dying.requests).toHaveLength(6);
    const gone = seal(secret, { owner: '4567abcd', here: { ...here, stage: 'gone' } });
    await redis.command('publish', 'plugdeck:events', gone);
  });

  /** One more replica that holds a session and a handle, once all three know each other. */
  async function third() {
    const c = await serveGateway(args, options());
    const session = await openSession(c.url, ada, { elicitation: {} });
    await expect.poll(() => metric(c, 'peers')).toBe(2);
    for (const { url } of [a, b])
      await expect.poll(() => said(url, 'pid', {}, session)).toBe(pidOf(c));
    return { c, session, cursor: await said(c.url, 'keep', { value: 'kept' }, ada) };
  }

  it('hand on new work while one drains, and finish what it has', async () => {
    const { c, session, cursor } = await third();
    const running = post(a.url, toolCall(7, 'wait', { ms: 50_000 }), session);
    await expect.poll(() => logged(c, 'waiting')).toHaveLength(1);
    const asking = async () => {
      const stream = follow(await post(a.url, toolCall(crypto.randomUUID(), 'confirm'), session));
      await expect.poll(() => stream.text).toContain('elicitation/create');
      return stream;
    };
    const before = await asking();
    const stopped = c.stop();
    await expect.poll(async () => (await fetch(new URL('/ready', c.url))).status).toBe(503);
    expect([pidOf(a), pidOf(b)]).toContain(await said(c.url, 'pid', {}, ada));
    expect(await said(b.url, 'recall', { cursor }, ada)).toBe('kept');

    // The session moves to one replica, wherever its requests land. Its calls stay where they are.
    const pids = () => Promise.all([a, b, c, a, b].map(({ url }) => said(url, 'pid', {}, session)));
    await expect.poll(pids).not.toContain(pidOf(c));
    const [home, ...others] = new Set(await pids());
    expect([home, others]).toEqual([expect.toBeOneOf([pidOf(a), pidOf(b)]), []]);
    for (const [stream, pid] of [
      [before, pidOf(c)],
      [await asking(), home],
    ]) {
      const result = { action: 'accept', content: { name: 'Ada' } };
      await post(b.url, { jsonrpc: '2.0', id: messagesIn(stream.text)[0].id, result }, session);
      await expect.poll(() => stream.text).toContain(`Ada at ${pid}`);
    }
    const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 7 } };
    expect((await post(b.url, cancel, session)).status).toBe(202);
    expect([(await running).status, await stopped]).toEqual([200, 0]);
    expect(logged(c, 'aborted')).toHaveLength(1);
    expect((await fetch(b.url, { method: 'DELETE', headers: session })).status).toBe(200);
    for (const { url } of [a, b]) expect(await said(url, 'pid', {}, session)).toMatch(/not found/);
  });

  it('say that a call may have run when its owner dies, and go on with the session', async () => {
    const { c, session, cursor } = await third();
    const running = follow(await post(a.url, toolCall(7, 'wait', { ms: 50_000 }), session));
    await expect.poll(() => running.text).toContain('id: ');
    c.child.kill('SIGKILL');
    await expect.poll(() => running.ended).toBe(true);
    const headers = { ...session, 'last-event-id': /id: (.*)/.exec(running.text)[1] };
    expect(await (await fetch(b.url, { headers })).text()).toMatch(/"id":7.*may have run/);
    expect((await post(a.url, request(1, 'ping'), session)).status).toBe(200);
    expect(await said(a.url, 'pid', {}, { ...session, ...bearer('bob') })).toMatch(/not found/);
    // Until the process is wholly gone, a tool call can still reach one of its sockets.
    await expect.poll(() => said(a.url, 'recall', { cursor }, ada)).toMatch(/expired/);
  });

  it('go on without Redis, as closed as before, and recover', async () => {
    const session = await openSession(a.url, ada);
    const call = (gateway) => said(gateway.url, 'pid', {}, bearer('outage'));
    for (let made = 0; made < 9; made++) await call(b);
    await redis.halt();
    await expect.poll(() => metric(b, 'redis_up')).toBe(0);
    expect([await call(b), await call(b)]).toEqual([pidOf(b), expect.stringMatching(/rate limit/)]);
    expect(await said(b.url, 'pid', {}, session)).toBe(pidOf(a));
    expect(await said(b.url, 'pid')).toMatch(/^Send/);
    expect(await said(b.url, 'secret_tool', {}, bearer('bob'))).toMatch(/^Unknown/);
    const late = await serveGateway(args, options());
    expect(await said(late.url, 'pid', {}, ada)).toBe(pidOf(late));

    const recoveries = logged(b, 'Redis is back').length;
    await redis.resume();
    await expect.poll(() => said(late.url, 'pid', {}, session)).toBe(pidOf(a));
    await expect.poll(() => logged(b, 'Redis is back').length).toBeGreaterThan(recoveries);
  });

  it('do not wait for a Redis that hangs', async () => {
    await redis.command('client', 'pause', '100000');
    expect(await said(a.url, 'pid', {}, bearer('outage'))).toBe(pidOf(a));
    expect(await metric(a, 'redis_up')).toBe(0);
  });
});

it('loads none of the heavy libraries until it needs them', async () => {
  const config = await withConfig({
    auth: { oauth: { issuer: 'http://127.0.0.1:1', audience: 'x' } },
  });
  const gateway = await serveGateway([...TEAM, ...config], {
    env: { NODE_DEBUG: 'esm', PLUGDECK_TOKEN: 'the-token' },
  });
  const loaded = () =>
    new Set(gateway.log().match(/(?<=dist\/)(?:cluster|metrics|tokens|traces)(?=-)/g));
  expect(await said(gateway.url, 'pid', {}, bearer('the-token'))).toBe(pidOf(gateway));
  await fetch(new URL('/metrics', gateway.url), { headers: bearer('the-token') });
  await expect.poll(loaded).toEqual(new Set(['metrics']));
});
