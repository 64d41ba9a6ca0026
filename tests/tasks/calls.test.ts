import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DiskStorage } from '../../packages/core/src/storage/disk.ts';
import { Records } from '../../packages/core/src/storage/records.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, fixture, serveGateway, textOf, withConfig } from '../support/gateway.ts';
import { LONG, marks, named, taskClient } from '../support/tasks.ts';
import { bearer, keysFor, logged } from '../support/team.ts';

const FORMS = { elicitation: { form: {} } };

test('a long call becomes a task, under the limits of a task', async () => {
  const limits = { taskAfterSeconds: 0.1, callSeconds: 0.2, taskSeconds: 3 };
  const gateway = await serveGateway([...(await withConfig({ limits })), '--plugins', LONG]);
  const { tasks, call, start, end, reaches } = await taskClient(gateway.url, {
    capabilities: FORMS,
  });
  const endless = await start('write', { mark: 'endless' });

  const id = await start('work', { mark: 'long', ms: 400 });
  expect(textOf((await end(id)).result)).toBe('done long');
  expect(await call('release', { mark: 'none' })).toMatchObject({ kind: 'result' });
  const plain = await connectClient(gateway.url);
  expect(textOf(await plain.callTool({ name: 'work' }))).toContain('limit of 0.2 s');
  expect(textOf((await end(await start('limited'))).result)).toContain('limit of 0.3 s');

  const unwanted = await start('work', { mark: 'unwanted' });
  await reaches(unwanted, { status: 'working', statusMessage: 'Mixing (1/4)' });
  await tasks.cancel(unwanted);
  expect(await tasks.get(unwanted)).toMatchObject({ status: 'cancelled' });
  await expect.poll(() => marks(gateway, 'stopped')).toContain('unwanted');

  const interview = await start('interview');
  for (const name of ['Ada', 'Bob']) {
    const { inputRequests } = await reaches(interview, { status: 'input_required' });
    await tasks.update(interview, { [Object.keys(inputRequests)[0]]: named(name) });
  }
  expect(textOf((await end(interview)).result)).toBe('Ada and Bob');
  const mute = await taskClient(gateway.url);
  const { result } = await mute.end(await mute.start('interview'));
  expect(textOf(result)).toContain('needs a client that offers elicitation');

  expect(textOf((await end(endless)).result)).toMatch(/limit of 3 s\. It may have taken effect/);
});

test('a task belongs to its caller, and to the key and rights that began it', async () => {
  const config = {
    auth: { keys: keysFor({ ada: 'one', bob: 'one', cy: 'all', ops: 'admin' }) },
    profiles: { one: { concurrentCalls: 1 }, all: {}, admin: { admin: true } },
  };
  const flags = await withConfig(config);
  const gateway = await serveGateway([...flags, '--plugins', LONG]);
  const as = (key) => taskClient(gateway.url, { headers: bearer(key) });
  const [ada, bob, cy] = await Promise.all(['ada', 'bob', 'cy'].map(as));
  const get = (path, key, method = 'GET') =>
    fetch(new URL(path, gateway.url), { method, headers: bearer(key) });

  const id = await ada.start('write', { mark: 'hers', now: true });
  await expect(bob.tasks.get(id)).rejects.toThrow('Task not found');
  await expect(bob.tasks.cancel(id)).rejects.toThrow('Task not found');
  await expect(bob.tasks.update(id, {})).rejects.toThrow('Task not found');
  expect(await (await get('/console/api/tasks', 'bob')).json()).toEqual([]);
  expect((await get(`/console/api/tasks/cancel?id=${id}`, 'bob', 'POST')).status).toBe(404);
  expect(await (await get('/console/api/tasks', 'ops')).json()).toMatchObject([
    { tool: 'write', caller: 'key:ada', statusMessage: 'Mixing (1/4)' },
  ]);
  expect(textOf((await ada.call('release')).result)).toContain('1 calls running');
  expect(await (await get('/metrics', 'ops')).text()).toMatch(/^plugdeck_tasks_running.* 1$/m);

  const finished = await cy.start('work', { mark: 'his', now: true, ms: 1 });
  expect(textOf((await cy.end(finished)).result)).toBe('done his');

  config.auth.keys.ada = keysFor({ new: 'one' }).new;
  config.profiles.all = { deny: ['work'] };
  writeFileSync(flags[1], JSON.stringify(config));
  await expect.poll(() => marks(gateway, 'stopped')).toEqual(['hers']);
  await expect((await as('new')).tasks.get(id)).rejects.toThrow('Task not found');
  const withheld = await cy.tasks.get(finished);
  expect(withheld.error.message).toContain('rights changed');
  expect(JSON.stringify(withheld)).not.toContain('done his');
  await expect
    .poll(() => logged(gateway, 'call'))
    .toContainEqual(expect.objectContaining({ caller: 'key:ada', outcome: 'cancelled' }));
});

test('a result outlives a restart in a private file, and cut-off work is not run again', async () => {
  const env = { XDG_DATA_HOME: await scratchFolder() };
  const config = await withConfig({ limits: { shutdownSeconds: 0.1 } });
  const flags = [...config, '--plugins', LONG];
  const first = await serveGateway(flags, { env });
  const before = await taskClient(first.url);
  const finished = await before.start('work', { mark: 'kept', now: true, ms: 1 });
  const cutOff = await before.start('write', { mark: 'cut', now: true });
  const { result } = await before.end(finished);
  expect(await first.stop()).toBe(0);

  const second = await serveGateway(flags, { env });
  const { tasks } = await taskClient(second.url);
  expect((await tasks.get(finished)).result).toEqual(result);
  expect(await tasks.get(cutOff)).toMatchObject({
    status: 'failed',
    error: { message: expect.stringMatching(/will not run it again\. It may have taken effect/) },
  });
  expect(marks(second, 'started')).toEqual([]);

  const state = join(env.XDG_DATA_HOME, 'plugdeck/state');
  const paths = readdirSync(state, { recursive: true }).map((name) => join(state, name));
  expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);

  // Never change the sample: add another beside it when the format gets a new version.
  const storage = new DiskStorage(config[1], state);
  const samples = JSON.parse(readFileSync(fixture('stored/tasks.json'), 'utf8'));
  for (const { version, ...record } of samples)
    await new Records(storage, { kind: 'tasks', version }).set(record.task.taskId, record, 60_000);
  const [completed, working] = samples.map(({ task }) => task);
  expect(await tasks.get(completed.taskId)).toMatchObject(completed);
  expect(await tasks.get(working.taskId)).toMatchObject({ status: 'failed' });
});
