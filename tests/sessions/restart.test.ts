import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { DiskStorage } from '../../packages/core/src/storage/disk.ts';
import { Records } from '../../packages/core/src/storage/records.ts';
import { HttpError } from '../../packages/core/src/transport/http/respond.ts';
import * as formats from '../../packages/core/src/transport/http/session/formats.ts';
import { DATA_HOME } from '../../scripts/data-home.ts';
import { fixture } from '../support/gateway.ts';
import { answerTo, follow, said } from '../support/team.ts';
import { messagesIn, post, request, toolCall } from '../support/wire.ts';
import { restartable } from './server.ts';

const status = async ({ url }, session) => (await post(url, request(1, 'ping'), session)).status;
const sample = (kind) => JSON.parse(readFileSync(fixture(`stored/${kind}.json`), 'utf8'));
const recordsOf = ({ name }, format) => new Records(new DiskStorage(name), format);

/** Checks for the state in the stored sample. */
async function expectSampleState({ url, watched }, session) {
  expect(await said(url, 'can', {}, session)).toBe('true');
  const logs = messagesIn(await (await post(url, toolCall(1, 'logs'), session)).text());
  expect(logs.flatMap(({ params }) => params?.data ?? [])).toEqual(['loud']);
  expect([...watched.keys()]).toEqual(['test://watched']);
}

it('keeps a session through restarts, with all that its client set up', async () => {
  const server = await restartable();
  const session = await server.open('2025-06-18', { elicitation: {} });
  const old = await server.open('2025-03-26', { elicitation: {} });
  for (const [method, params] of [
    ['logging/setLevel', { level: 'error' }],
    ['logging/setLevel', { level: 'no such level' }],
    ['resources/subscribe', { uri: 'test://dropped' }],
    ['resources/subscribe', { uri: 'test://watched' }],
    ['resources/subscribe', { uri: 'missing://resource' }],
    ['resources/unsubscribe', { uri: 'test://dropped' }],
  ])
    await answerTo(server.url, request(1, method, params), session);
  const stored = await recordsOf(server, formats.SESSION_FORMAT).get(session['mcp-session-id']);
  expect(stored.session).toEqual({ ...sample('sessions').session, opened: expect.any(Number) });
  for (const path of globSync(join(DATA_HOME, 'plugdeck/state/**')))
    expect(statSync(path).mode & 0o077).toBe(0);

  for (let restarts = 0; restarts < 2; restarts++) {
    await server.restart();
    expect(await Promise.all([1, 2, 3].map(() => said(server.url, 'can', {}, old)))).toEqual(
      Array(3).fill('false'),
    );
    await expectSampleState(server, session);
  }
  const stream = follow(await fetch(server.url, { headers: session }));
  await expect.poll(() => stream.text).toMatch(/tools\/list_changed[^]*test:\/\/watched/);
  server.watched.get('test://watched')();
  await expect.poll(() => stream.text.match(/resources\/updated/g)).toHaveLength(2);
});

it('reads the samples of what it stores, and no other version', async () => {
  const server = await restartable();
  const store = (format, id, change) =>
    recordsOf(server, format).set(id, { ...sample(format.kind), ...change }, 60_000);
  const session = { 'mcp-session-id': 'sample' };
  await store(formats.SESSION_FORMAT, 'sample');
  await expectSampleState(server, session);

  await store(formats.ANSWERS_FORMAT, 'sample stream');
  const resumed = await fetch(server.url, {
    headers: { ...session, 'last-event-id': 'stream.0.' },
  });
  expect(messagesIn(await resumed.text())).toMatchObject([{ id: 7, result: {} }]);

  await store(formats.SESSION_FORMAT, 'newer', { version: 2 });
  expect(await status(server, { 'mcp-session-id': 'newer' })).toBe(404);
  await store(formats.SESSION_FORMAT, 'revoked');
  await store(formats.REVOCATION_FORMAT, 'anonymous ');
  expect(await status(server, { 'mcp-session-id': 'revoked' })).toBe(404);
});

it('lets no one else have a session, and keeps those ended that were deleted or pushed out', async () => {
  const authenticate = ({ headers }) => {
    if (!headers.who) throw new HttpError(401, 'Who?');
    return { id: headers.who };
  };
  const server = await restartable({ sessions: 4 }, { authenticate });
  const open = (who) => server.open(undefined, {}, { who });
  const remove = (headers) => fetch(server.url, { method: 'DELETE', headers });
  const [pushedOut, early, late, kept] = [
    await open('ada'),
    await open('ada'),
    await open('ada'),
    await open('ada'),
  ];
  await open('bob');
  await remove(early);
  await server.restart();
  expect((await remove({ ...kept, who: 'bob' })).status).toBe(404);
  expect((await remove(late)).status).toBe(200);
  expect(await status(server, late)).toBe(404);
  await server.restart();

  const id = kept['mcp-session-id'];
  const refused = [pushedOut, early, late, { ...kept, who: 'bob' }];
  for (const forged of [`${id}x`, id.slice(0, -1), '../sessions'])
    refused.push({ ...kept, 'mcp-session-id': forged });
  for (const session of refused) expect(await status(server, session)).toBe(404);
  expect(await status(server, kept)).toBe(200);
});

it('counts the time without a process as idle', async () => {
  const server = await restartable({ sessionIdleSeconds: 0.3 });
  const session = await server.open();
  await server.stop();
  await delay(400);
  await server.start();
  expect(await status(server, session)).toBe(404);
});

it('never takes the answer to a question of the last process for that to a new one', async () => {
  const server = await restartable({ shutdownSeconds: 0.01 });
  const session = await server.open(undefined, { elicitation: {} });
  async function ask() {
    const stream = follow(await post(server.url, toolCall(1, 'ask'), session));
    await expect.poll(() => stream.text).toContain('elicitation/create');
    return { stream, id: messagesIn(stream.text)[0].id };
  }
  const before = await ask();
  await server.restart();
  const after = await ask();
  await post(server.url, { jsonrpc: '2.0', id: before.id, result: { action: 'accept' } }, session);
  await post(server.url, { jsonrpc: '2.0', id: after.id, result: { action: 'decline' } }, session);
  await expect.poll(() => after.stream.ended).toBe(true);
  expect(messagesIn(after.stream.text).at(-1).result.structuredContent.action).toBe('decline');
});
