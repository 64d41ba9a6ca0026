import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { answerTo } from '../../apps/gateway/test/raw-server.js';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { call, front, listed, raw, toolNames } from '../support/upstreams.ts';
import {
  asLines,
  initialize,
  openSession,
  post,
  stateless,
  statelessHeaders,
  toolCall,
} from '../support/wire.ts';

/** The raw server behind a load balancer, which knows its session only by a cookie. */
async function overHttp(asStream) {
  const server = await localServer(({ method, body, headers }, response) => {
    if (method !== 'POST') return response.writeHead(405).end();
    if (body.includes('"initialize"')) response.setHeader('set-cookie', 'node=b; Path=/; HttpOnly');
    else if (headers.cookie !== 'node=b') return response.writeHead(404).end();
    const answer = answerTo(body);
    if (!answer) return response.writeHead(202).end();
    response.setHeader('content-type', asStream ? 'text/event-stream' : 'application/json');
    return response.end(asStream ? `data: ${answer}\n\n` : answer);
  });
  onTestFinished(server.close);
  return { url: server.url };
}

const everyTransport = async () => ({
  pipe: raw(),
  json: await overHttp(false),
  stream: await overHttp(true),
});

it('passes every digit both ways, in arguments, results and _meta', async () => {
  const NUMBERS =
    '[9007199254740993,-123456789012345678901234567890,0.1234567890123456789,1.10,1e400]';
  const { url, flags, client } = await front(await everyTransport());
  const tools = ['pipe_mirror', 'json_mirror', 'stream_mirror'];
  await listed(client, ...tools);
  const session = await openSession(url);
  const exact = (message) => JSON.stringify(message).replaceAll('"NUMBERS"', NUMBERS);
  const callOf = (name, more = {}) =>
    toolCall(name, name, { id: 'NUMBERS' }, { _meta: { total: 'NUMBERS', ...more } });
  const answers = [];
  for (const message of tools.flatMap((name) => [
    callOf(name),
    callOf(name, { progressToken: 1 }),
  ])) {
    answers.push(
      await (await post(url, exact(stateless(message)), statelessHeaders(message))).text(),
      await (await post(url, exact(message), session)).text(),
    );
  }
  const input = asLines(initialize(), ...tools.map((name) => exact(callOf(name))));
  answers.push(...(await run(flags, { input })).stdout.trim().split('\n').slice(1));
  // The server returns the request twice: as its structured result, and in `_meta`.
  expect(answers.map((text) => text.split(NUMBERS).length - 1)).toEqual(Array(15).fill(4));
});

it('reports what a server really sent, and stays usable', async () => {
  const servers = await everyTransport();
  for (const server of Object.values(servers)) server.exclude = ['notes:///{team}/private'];
  const { client, url, log } = await front(servers);
  await listed(client, 'pipe_say', 'json_say', 'stream_say');
  const START = '{"jsonrpc":"2.0","id":$ID,';
  const say = (server, ...parts) =>
    call(client, `${server}_say`, { parts }).then(
      ({ text }) => text,
      ({ message }) => message,
    );
  for (const server of Object.keys(servers)) {
    expect(await say(server, `${START}"error":{"code":-32000}}`)).toContain(
      '-32000 without a message',
    );
    expect(await say(server, `${START}"error":"Out of stock"}`)).toContain('Out of stock');
    expect(await say(server, `${START}"result":{"a":[`, ['{},', 300_000], '{}]}}')).toMatch(
      /over 524288 values.* may have taken effect/,
    );
    expect(await say(server, `${START}"result":{"a":`, ['[', 9000], [']', 9000], '}}')).toContain(
      'levels of nesting',
    );
  }
  const answer = `${START}"result":{"content":[{"type":"text","text":"heard"}]}}`;
  expect(await say('pipe', '{"id":"log","text":"50%', answer)).toBe('heard');

  expect(await toolNames(client)).not.toContain('pipe_odd');
  expect(log()).toContain('(x-mcp-header): \\"odd\\"');

  const read = (uri) =>
    client.readResource({ uri }).then(
      ({ contents }) => contents[0].uri,
      () => 'refused',
    );
  for (const uri of ['notes:///team/todo.md', 'json+notes:///a/b/c.md'])
    expect(await read(uri)).toBe(uri);
  for (const path of ['team/private', 'team/private/', 'team//private', 'a/../b', 'a/%2e%2e/b'])
    expect(await read(`notes:///${path}`)).toBe('refused');

  const visited = join(await scratchFolder(), 'visited');
  const guarded = (user) => call(user, 'pipe_guarded', { visited });
  const LINK = 'https://pay.example/?token=one-time';
  const answering = (answer) =>
    connectClient(url, {
      capabilities: { elicitation: { url: {} } },
      setUp: (user) => user.setRequestHandler('elicitation/create', ({ params }) => answer(params)),
    });
  await expect(guarded(await connectClient(url, { era: 'legacy' }))).rejects.toMatchObject({
    code: -32042,
    data: { elicitations: [{ url: LINK }] },
  });
  await expect(guarded(client)).rejects.toThrow(`Pay first. ${LINK}`);
  await expect(guarded(await answering(() => ({ action: 'accept' })))).rejects.toThrow(LINK);
  expect((await guarded(await answering(() => ({ action: 'decline' })))).text).toContain(
    'did not open',
  );
  const visitor = await answering((question) => {
    if (question.mode === 'url' && question.url === LINK) writeFileSync(visited, '');
    return { action: 'accept' };
  });
  expect((await guarded(visitor)).text).toBe('"welcome"');
});
