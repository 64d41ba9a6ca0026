import { expect, it, onTestFinished, vi } from 'vitest';
import { localServer } from '../../../../tests/support/local-server.ts';
import { Connector } from '../connector.ts';
import { Login } from '../oauth/login.ts';
import { request } from '../requests.ts';

const RESULT = { content: [] };

/** A connection to a 2025 server with sessions. `answer` gives a call's status and body from its id. */
async function connectTo(
  answer,
  { get = (response) => response.writeHead(405).end(), user = '' } = {},
) {
  const server = await localServer(({ method, body }, response) => {
    if (method === 'GET') return get(response);
    const message = JSON.parse(body || '{}');
    const { id } = message;
    const [status, sent] =
      message.method === 'tools/call'
        ? answer(id)
        : [200, { id, result: { protocolVersion: '2025-11-25' } }];
    response.writeHead(status, { 'mcp-session-id': 'one' });
    return response.end(typeof sent === 'string' ? sent : JSON.stringify(sent));
  });
  const settings = { url: server.url.replace('//', `//${user}`), legacy: true };
  const login = new Login('up', settings, { secret() {} });
  const events = { incoming: vi.fn(), missed: vi.fn(), broken: vi.fn() };
  const connection = await new Connector(
    settings,
    { login, maxBytes: 10_000, env: {} },
    events,
  ).open();
  onTestFinished(() => connection.close().then(server.close));
  return { ...server, ...events, call: () => request(connection, 'tools/call') };
}

it.each([
  [404, -32_002, 'No such customer'],
  [404, -32_000, 'No such customer'],
  [400, -32_602, 'The browser session is closed'],
])("takes HTTP %i with a tool's own error %i for an answer", async (status, code, message) => {
  const { call, broken } = await connectTo((id) => [status, { id, error: { code, message } }]);
  await expect(call()).rejects.toMatchObject({ code, message });
  expect(broken).not.toHaveBeenCalled();
});

it.each([
  () => [404, ''],
  () => [400, { id: null, error: { code: -32_000, message: 'No valid session ID provided' } }],
  (id) => [404, { id, error: { code: -32_001, message: 'Session not found' } }],
])('knows a lost session, in form %#', async (answer) => {
  const { call } = await connectTo(answer);
  await expect(call()).rejects.toMatchObject({ details: { expired: true, unsent: true } });
});

it.each([
  ['Over your\nquota.\n', 'answered with HTTP 429 (Over your quota.)'],
  ['<html>Too many</html>', 'answered with HTTP 429'],
  ['x'.repeat(301), 'answered with HTTP 429'],
])("gives a refusal's reason if it is short text: %#", async (body, message) => {
  const { call } = await connectTo(() => [429, body]);
  await expect(call()).rejects.toMatchObject({ message });
});

it.each([
  ['refuses', (response) => response.writeHead(401).end()],
  ['hangs up on', (response) => response.destroy()],
])('uses a server that %s the optional GET', async (_, get) => {
  const { call, broken, requests } = await connectTo((id) => [200, { id, result: RESULT }], {
    get,
  });
  await expect.poll(() => requests.map(({ method }) => method)).toContain('GET');
  expect([await call(), await call()]).toEqual([RESULT, RESULT]);
  expect(broken).not.toHaveBeenCalled();
});

it('reads an answer with a BOM, and a password with a bare %', async () => {
  const answer = (id) => [200, `\uFEFF${JSON.stringify({ id, result: RESULT })}`];
  const { call, requests } = await connectTo(answer, { user: 'ada:100%@' });
  expect(await call()).toEqual(RESULT);
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa('ada:100%')}`);
});
