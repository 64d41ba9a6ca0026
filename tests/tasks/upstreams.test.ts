import { expect, test } from 'vitest';
import { CLI, connectClient, fixture, serveGateway, textOf } from '../support/gateway.ts';
import { LONG, marks, named, taskClient } from '../support/tasks.ts';
import { bearer, keysFor, said } from '../support/team.ts';
import { front } from '../support/upstreams.ts';
import { post, request, stateless, statelessHeaders } from '../support/wire.ts';

const capabilities = { elicitation: { form: {} } };

/** A client without tasks, which answers every form and collects progress. */
async function plainClient(url, era) {
  const setUp = (client) => client.setRequestHandler('elicitation/create', () => named('Ada'));
  const client = await connectClient(url, { era, capabilities, setUp });
  const heard = [];
  const onprogress = ({ message }) => heard.push(message);
  const call = (name, args, signal) =>
    client.callTool({ name, arguments: args }, { onprogress, signal });
  return { client, heard, call };
}

test('relays the tasks of a 2026-07-28 server, and polls them for other clients', async () => {
  const upstream = await serveGateway(['--plugins', LONG]);
  const { url } = await front({ up: { url: upstream.url, prefix: '' } });
  const { tasks, start, end, reaches } = await taskClient(url, { capabilities });

  const id = await start('work', { mark: 'relayed', now: true });
  await reaches(id, { statusMessage: 'Mixing (1/4)' });
  await tasks.cancel(id);
  await expect.poll(() => marks(upstream, 'stopped')).toEqual(['relayed']);

  const interview = await start('interview');
  for (const name of ['Ada', 'Bob']) {
    const { inputRequests } = await reaches(interview, { status: 'input_required' });
    await tasks.update(interview, { [Object.keys(inputRequests)[0]]: named(name) });
  }
  expect(textOf((await end(interview)).result)).toBe('Ada and Bob');

  const digits = await start('digits');
  await end(digits);
  const get = request(1, 'tasks/get', { taskId: digits });
  const declared = stateless(get, { extensions: { 'io.modelcontextprotocol/tasks': {} } });
  const answer = await post(url, declared, statelessHeaders(get));
  expect(await answer.text()).toContain('{"id":12345678901234567890}');

  const pollsFor = async (era) => {
    const { call, heard } = await plainClient(url, era);
    expect(textOf(await call('interview', {}))).toBe('Ada and Ada');
    const leave = new AbortController();
    const left = call('work', { mark: era, now: true }, leave.signal).catch(() => 'left');
    await expect.poll(() => heard).toContain('Mixing (1/4)');
    leave.abort();
    expect(await left).toBe('left');
    await expect.poll(() => marks(upstream, 'stopped')).toContain(era);
  };
  await Promise.all(['modern', 'legacy'].map(pollsFor));
});

test("keeps a call's turn until its task has ended, through its questions", async () => {
  const upstream = await serveGateway(['--plugins', LONG]);
  const { url } = await front(
    { up: { url: upstream.url, prefix: '', concurrency: 1 } },
    { config: { limits: { taskAfterSeconds: 0.1 } } },
  );
  const { tasks, start, end, reaches } = await taskClient(url, { capabilities });

  const first = await start('work', { mark: 'first', now: true });
  await reaches(first, { statusMessage: 'Mixing (1/4)' });
  const interview = await start('interview');
  const third = await start('work', { mark: 'third', now: true, ms: 0 });
  expect(marks(upstream, 'started')).toEqual(['first']);
  await tasks.cancel(first);
  for (const name of ['Ada', 'Bob']) {
    const { inputRequests } = await reaches(interview, { status: 'input_required' });
    expect(marks(upstream, 'started')).toEqual(['first']);
    await tasks.update(interview, { [Object.keys(inputRequests)[0]]: named(name) });
  }
  expect(textOf((await end(third)).result)).toBe('done third');
});

test("does not end a caller's process between the polls of its task", async () => {
  const own = { command: process.execPath, args: [CLI, '--plugins', LONG], isolate: true };
  const config = {
    auth: { keys: keysFor({ ann: 'user', bob: 'user' }) },
    profiles: { user: {} },
    limits: { isolatedProcesses: 1 },
  };
  const { url } = await front({ own }, { config, headers: bearer('ann') });
  const { call, start, end, reaches } = await taskClient(url, { headers: bearer('ann') });

  const id = await start('own_work', { mark: 'long', now: true });
  await reaches(id, { statusMessage: 'Mixing (1/4)' });
  expect(await said(url, 'own_work', { ms: 0 }, bearer('bob'))).toContain('processes are in use');
  await call('own_release', { mark: 'long' });
  expect(textOf((await end(id)).result)).toBe('done long');
});

test('runs the tasks that a 2025-11-25 server requires, for every client', async () => {
  const old = { command: process.execPath, args: [fixture('legacy-tasks-server.js')], prefix: '' };
  const { url } = await front({ old });
  for (const era of ['modern', 'legacy']) {
    const { client, call, heard } = await plainClient(url, era);
    expect(JSON.stringify(await client.listTools())).not.toContain('taskSupport');
    const result = await call('build', {});
    expect([textOf(result), heard[0]]).toEqual(['built', 'Linking']);
    expect(JSON.stringify(result)).not.toContain('related-task');
    expect(textOf(await call('build', { mode: 'ask' }))).toBe('built for Ada');
  }

  const { tasks, call, start, end, reaches } = await taskClient(url, { capabilities });
  const [hanging, asking] = [
    await start('build', { mode: 'hang' }),
    await start('build', { mode: 'ask' }),
  ];
  const { inputRequests } = await reaches(asking, { status: 'input_required' });
  await tasks.update(asking, { [Object.keys(inputRequests)[0]]: named('Bob') });
  expect(textOf((await end(asking)).result)).toBe('built for Bob');
  await reaches(hanging, { statusMessage: 'Linking' });
  await tasks.cancel(hanging);
  await expect.poll(async () => textOf((await call('log')).result)).toBe('cancelled hang');
});
