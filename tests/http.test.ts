import { request as httpRequest } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { launchHttp } from '../scripts/launch.ts';
import {
  connectClient,
  fixture,
  run,
  serveGateway,
  textOf,
  withConfig,
} from './support/gateway.ts';
import {
  initialize,
  messagesIn,
  openSession,
  post,
  postStateless,
  request,
  toolCall,
} from './support/wire.ts';

const PROBE = ['--plugins', fixture('probe-plugin.js')];
const count = (gateway, word) => gateway.log().split(`"${word}"`).length - 1;

// fetch does not let a caller set Host.
const statusWith = (url, headers) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } };
    httpRequest(url, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(JSON.stringify(initialize()));
  });

describe('with default settings', () => {
  let gateway;
  beforeAll(async () => void (gateway = await launchHttp(PROBE)));
  afterAll(() => gateway.stop());

  it.each([
    [{}, 200],
    [{ host: 'localhost:9', origin: 'http://127.0.0.1:9' }, 200],
    [{ host: 'evil.example' }, 403],
    [{ host: '127.0.0.1.evil.example' }, 403],
    [{ host: 'evil.example@localhost' }, 403],
    [{ origin: 'https://evil.example' }, 403],
    [{ origin: 'http://localhost:1' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'x-forwarded-for': '127.0.0.1' }, 403],
    [{ forwarded: 'for=127.0.0.1' }, 403],
    [{ 'content-type': 'text/plain' }, 415],
    [{ accept: 'text/html' }, 406],
  ])('answers %j with %i', async (headers, status) => {
    expect(await statusWith(gateway.url, headers)).toBe(status);
  });

  it.each([
    ['{"a":', 400, 'Parse error'],
    [JSON.stringify({ a: 'x'.repeat(5_000_000) }), 413, 'limits.messageBytes'],
    ['['.repeat(100) + ']'.repeat(100), 400, 'limits.nesting'],
    [JSON.stringify(request(1, 'tools/list')), 400, 'Mcp-Session-Id is missing'],
    [JSON.stringify({ ...initialize(), id: undefined }), 400, 'Mcp-Session-Id is missing'],
  ])('refuses a bad body: %#', async (body, status, message) => {
    const response = await post(gateway.url, body);
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringContaining(message),
    ]);
  });

  it('keeps a session from initialize to DELETE', async () => {
    const headers = await openSession(gateway.url);
    const stream = await fetch(gateway.url, { headers });
    expect(stream.headers.get('content-type')).toBe('text/event-stream');
    const batch = await post(gateway.url, [request(1, 'ping'), request(2, 'ping')], headers);
    expect(await batch.json()).toMatchObject([{ id: 1 }, { id: 2 }]);
    expect((await fetch(gateway.url, { method: 'DELETE', headers })).status).toBe(200);
    expect(messagesIn(await stream.text())).toEqual([]);
    expect((await post(gateway.url, request(3, 'ping'), headers)).status).toBe(404);
  });

  it('ends the response of a cancelled call in a session', async () => {
    const headers = await openSession(gateway.url);
    const before = count(gateway, 'aborted');
    const waiting = await post(
      gateway.url,
      toolCall(1, 'wait', { ms: 50_000 }, { _meta: { progressToken: 1 } }),
      headers,
    );
    await post(
      gateway.url,
      { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } },
      headers,
    );
    expect(messagesIn(await waiting.text())).toMatchObject([{ method: 'notifications/progress' }]);
    await expect.poll(() => count(gateway, 'aborted')).toBe(before + 1);
  });

  it.each([{}, { progressToken: 1 }])(
    'stops a stateless call whose client leaves, with %j',
    async (_meta) => {
      const [waiting, aborted] = [count(gateway, 'waiting'), count(gateway, 'aborted')];
      const leave = new AbortController();
      postStateless(
        gateway.url,
        toolCall(1, 'wait', { ms: 50_000 }, { _meta }),
        {},
        leave.signal,
      ).catch(() => {});
      await expect.poll(() => count(gateway, 'waiting')).toBe(waiting + 1);
      leave.abort();
      await expect.poll(() => count(gateway, 'aborted')).toBe(aborted + 1);
    },
  );

  it.each(['modern', 'legacy'])('asks a %s client', async (era) => {
    const answer = { action: 'accept', content: { name: 'Ada' } };
    const setUp = (client) => client.setRequestHandler('elicitation/create', () => answer);
    const client = await connectClient(gateway.url, {
      era,
      capabilities: { elicitation: {} },
      setUp,
    });
    expect((await client.callTool({ name: 'ask' })).structuredContent).toEqual({ name: answer });
  });

  it('checks Mcp-Param headers against the arguments', async () => {
    const call = (region) =>
      postStateless(gateway.url, toolCall(1, 'region', { region: 'eu' }), {
        'mcp-param-region': region,
      });
    expect(textOf((await (await call('eu')).json()).result)).toBe('eu');
    expect((await call('us')).status).toBe(400);
  });

  it.each(['/sse', '//', '//mcp', '/%', '/console//'])('has nothing at %s', async (path) => {
    expect((await fetch(new URL(gateway.url).origin + path)).status).toBe(404);
  });

  it('names a port that is in use', async () => {
    const { port } = new URL(gateway.url);
    const { status, stderr } = await run(['--http', '--port', port, '--plugins', 'system']);
    expect([status, stderr]).toEqual([
      1,
      expect.stringContaining(`Port ${port} on 127.0.0.1 is in use`),
    ]);
  });
});

it('asks for PLUGDECK_TOKEN, and then serves a proxy and the allowed origins', async () => {
  const config = await withConfig({
    http: { publicUrl: 'https://mcp.example', allowedOrigins: ['https://app.example/'] },
  });
  const { url } = await serveGateway([...PROBE, ...config], {
    env: { PLUGDECK_TOKEN: 'right-token' },
  });
  const authorization = 'Bearer right-token';
  expect((await post(url, initialize())).headers.get('www-authenticate')).toMatch(/^Bearer/);
  expect(await statusWith(url, { authorization: 'Bearer wrong-token' })).toBe(401);
  expect(
    await statusWith(url, { authorization, host: 'mcp.example', 'x-forwarded-for': '127.0.0.1' }),
  ).toBe(200);
  const crossOrigin = await post(url, initialize(), {
    authorization,
    origin: 'https://app.example',
  });
  expect(crossOrigin.headers.get('access-control-allow-origin')).toBe('https://app.example');
  expect((await fetch(new URL('/health', url))).status).toBe(200);
});

it('refuses to bind another address without authentication', async () => {
  const { status, stderr } = await run(['--http', '--host', '0.0.0.0', '--port', '0', ...PROBE]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('Set PLUGDECK_TOKEN')]);
});

it('bounds sessions in number and idle time, and keeps one with an open stream', async () => {
  const { url } = await serveGateway([
    ...PROBE,
    ...(await withConfig({ limits: { sessions: 2, sessionIdleSeconds: 2 } })),
  ]);
  const listening = await openSession(url);
  const stream = await fetch(url, { headers: listening });
  const idle = await openSession(url);
  expect((await post(url, initialize())).status).toBe(503);
  await expect.poll(async () => (await post(url, initialize())).status).toBe(200);
  expect((await post(url, request(1, 'ping'), idle)).status).toBe(404);
  expect((await post(url, request(1, 'ping'), listening)).status).toBe(200);
  await stream.body.cancel();
});

it('finishes running calls after SIGTERM, and takes no new ones', async () => {
  const gateway = await serveGateway(PROBE);
  const call = toolCall(1, 'wait', { ms: 2500 });
  const running = [
    postStateless(gateway.url, call),
    post(gateway.url, call, await openSession(gateway.url)),
  ];
  await expect.poll(() => count(gateway, 'waiting')).toBe(2);
  const stopped = gateway.stop();
  await expect.poll(async () => (await fetch(new URL('/ready', gateway.url))).status).toBe(503);
  expect((await postStateless(gateway.url, toolCall(2, 'same'))).status).toBe(503);
  for (const response of await Promise.all(running))
    expect(textOf(messagesIn(await response.text())[0].result)).toBe('waited');
  expect(await stopped).toBe(0);
});
