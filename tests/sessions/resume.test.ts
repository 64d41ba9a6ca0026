import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { textOf } from '../support/gateway.ts';
import { SDK_CLIENTS } from '../support/sdk-clients.ts';
import { answerTo, follow } from '../support/team.ts';
import { messagesIn, post, request, toolCall } from '../support/wire.ts';
import { restartable } from './server.ts';

const lastId = (text) => [...text.matchAll(/^id: (.*)$/gm)].at(-1)[1];
const resume = ({ url }, session, id) =>
  fetch(url, { headers: { ...session, 'last-event-id': id } });
const resumed = async (...args) => messagesIn(await (await resume(...args)).text());

/** Begins `hold`, and breaks the connection after its first progress. Gives the last event's id. */
async function brokenCall(server, session, args = {}) {
  const leave = new AbortController();
  const call = toolCall(7, 'hold', args, { _meta: { progressToken: 1 } });
  const stream = follow(await post(server.url, call, session, leave.signal));
  await expect.poll(() => stream.text).toContain('"progress":1');
  leave.abort();
  await answerTo(server.url, request(8, 'ping'), session);
  return lastId(stream.text);
}

it('replays the rest of a call, once per event, to its own session only', async () => {
  const server = await restartable();
  const [session, other] = [await server.open(), await server.open()];
  const id = await brokenCall(server, session);
  server.release();
  const text = await (await resume(server, session, id)).text();
  const rest = [{ params: { progress: 2 } }, { id: 7, result: { content: [{ text: 'xxxx' }] } }];
  expect(messagesIn(text)).toMatchObject(rest);
  expect(await resumed(server, session, id)).toMatchObject(rest);
  expect((await resume(server, session, lastId(text))).status).toBe(204);
  expect(await resumed(server, other, id)).toMatchObject([{ id: 7, error: {} }]);
  expect(server.runs).toBe(1);
});

it('asks a question on the stream that the client resumes', async () => {
  const server = await restartable({ shutdownSeconds: 0.01 });
  const session = await server.open(undefined, { elicitation: {} });
  const id = await brokenCall(server, session, { ask: true });
  server.release();
  const stream = follow(await resume(server, session, id));
  await expect.poll(() => stream.text).toContain('elicitation/create');
});

it('hands an answer that was not fetched to the next process', async () => {
  const server = await restartable();
  const session = await server.open();
  const id = await brokenCall(server, session);
  const restarting = server.restart();
  server.release();
  await restarting;
  expect(await resumed(server, session, id)).toMatchObject([{ id: 7, result: {} }]);
});

it("makes room at the busiest caller's cost, and says that an answer is gone", async () => {
  const authenticate = ({ headers }) => ({ id: headers.who });
  const server = await restartable({ replayBytes: 30_000 }, { authenticate });
  const calls = [];
  for (const who of ['bob', 'ada', 'ada', 'ada']) {
    const session = await server.open(undefined, {}, { who });
    calls.push([session, await brokenCall(server, session, { size: 8000 })]);
    server.release();
  }
  const outcomes = [];
  for (const call of calls) {
    const { result, error } = (await resumed(server, ...call)).at(-1);
    outcomes.push(error?.message ?? textOf(result).length);
  }
  expect(outcomes).toEqual([8000, expect.stringContaining('may have run'), 8000, 8000]);
});

it('replays the notifications that a session missed', async () => {
  const server = await restartable();
  const session = await server.open();
  for (const uri of ['test://seen', 'test://missed'])
    await answerTo(server.url, request(1, 'resources/subscribe', { uri }), session);
  const first = follow(await fetch(server.url, { headers: session }));
  server.watched.get('test://seen')();
  await expect.poll(() => first.text).toContain('test://seen');
  const id = lastId(first.text);
  server.watched.get('test://missed')();
  const second = follow(await resume(server, session, id));
  await expect.poll(() => second.text).toContain('test://missed');
  expect(second.text).not.toContain('test://seen');
});

it('sends no event without data to a client before 2025-11-25', async () => {
  const server = await restartable();
  const session = await server.open('2025-06-18');
  const id = await brokenCall(server, session);
  server.release();
  expect(await (await resume(server, session, id)).text()).toMatch(
    /^(?:event.*\nid.*\ndata: {.*\n\n){2}$/,
  );
});

it.each(Object.entries(SDK_CLIENTS))(
  '%s gets the answer to a silent call whose connection broke',
  async (_, open) => {
    const server = await restartable();
    // Cuts the connection that carries a call's first event.
    let cut = false;
    const proxy = createServer((near) => {
      const far = connect(new URL(server.url).port, '127.0.0.1');
      near
        .on('error', () => {})
        .pipe(far)
        .on('error', () => {})
        .pipe(near);
      far.on('data', (chunk) => {
        if (cut || !/^id: [\w-]+\.0\.\w/m.test(chunk)) return;
        cut = true;
        near.end();
        far.destroy();
        server.release();
      });
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    onTestFinished(() => void proxy.close());
    const client = await open(`http://127.0.0.1:${proxy.address().port}/mcp`);
    expect(textOf(await client.callTool({ name: 'hold', arguments: {} }))).toBe('xxxx');
    expect([cut, server.runs]).toEqual([true, 1]);
  },
);
