import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, run, serveGateway, textOf, withConfig } from '../support/gateway.ts';
import { postgresProgram, startPostgres } from '../support/postgres.ts';
import { redisServer, startRedis } from '../support/redis.ts';
import { LONG, marks, named, taskClient } from '../support/tasks.ts';
import { front } from '../support/upstreams.ts';

describe.skipIf(!redisServer || !CHROMIUM)('replicas', () => {
  test('any of them answers for a task, lists it in the console, and outlives its owner', async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const config = await withConfig({ redis: redis.url });
    const serve = () => serveGateway([...config, '--no-auth', '--plugins', LONG]);
    const [leaving, dying, staying] = await Promise.all([serve(), serve(), serve()]);
    const capabilities = { elicitation: { form: {} } };
    const [first, second, third] = await Promise.all(
      [leaving, dying, staying].map(({ url }) => taskClient(url, { capabilities })),
    );

    const interview = await first.start('interview');
    for (const name of ['Ada', 'Bob']) {
      const { inputRequests } = await second.reaches(interview, { status: 'input_required' });
      await third.tasks.update(interview, { [Object.keys(inputRequests)[0]]: named(name) });
    }
    expect(textOf((await third.end(interview)).result)).toBe('Ada and Bob');

    const unwanted = await first.start('write', { mark: 'unwanted', now: true });
    const { page, press, problems } = await open({ home: new URL('/', staying.url).href }, 'tasks');
    const list = page.getByRole('region', { name: 'Running tasks' });
    await expectText(list, /write Mixing \(1\/4\)/);
    page.once('dialog', (dialog) => dialog.accept());
    await press('Cancel write');
    await expectText(list, 'No running tasks');
    await second.reaches(unwanted, { status: 'cancelled' });
    await expect.poll(() => marks(leaving, 'stopped')).toEqual(['unwanted']);
    expect(problems).toEqual([]);

    const drained = await first.start('work', { mark: 'drained', now: true, ms: 1500 });
    const [ended] = await Promise.all([third.end(drained), leaving.stop()]);
    expect(textOf(ended.result)).toBe('done drained');
    expect(await third.tasks.get(drained)).toEqual(ended);

    const cutOff = await second.start('write', { mark: 'cut', now: true });
    dying.child.kill('SIGKILL');
    await once(dying.child, 'exit');
    expect((await third.tasks.get(cutOff)).error.message).toContain('may have taken effect');
    expect(marks(staying, 'started')).toEqual([]);

    const keys = (await redis.command('keys', 'plugdeck:tasks:*')).split('\n');
    expect(keys).toHaveLength(4);
    for (const key of keys) {
      expect(await redis.command('get', key)).not.toContain('status');
      expect(Number(await redis.command('ttl', key))).toBeGreaterThan(0);
    }
  });
});

test.skipIf(!postgresProgram)("a query outlasts a call's limit, but not its source's", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  const source = (timeoutSeconds) => ({ url: postgres.url, timeoutSeconds });
  const flags = await withConfig({
    limits: { taskAfterSeconds: 0.2, callSeconds: 0.5 },
    plugins: {
      db: {
        exportFolder: await scratchFolder(),
        sources: {
          patient: { ...source(600), allowFunctions: ['pg_sleep'] },
          hasty: { ...source(1), allowFunctions: ['pg_sleep'] },
        },
      },
    },
  });
  const { start, end } = await taskClient({ args: [...flags, '--plugins', 'db'] });
  const query = 'select 7 as n from pg_sleep(2)';
  const said = async (tool, name) =>
    textOf((await end(await start(tool, { source: name, query }))).result);
  const [exported, stopped] = await Promise.all([
    said('export_query', 'patient'),
    said('query_database', 'hasty'),
  ]);
  expect(exported).toContain('Exported 1 row(s)');
  expect(stopped).toContain('time limit of 1 s');
});

test("server-everything's required task works as a plain call, and at the terminal", async () => {
  const bin = inRepository('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const limits = { taskAfterSeconds: 0.5, callSeconds: 30 };
  const { url, flags } = await front(
    { up: { command: process.execPath, args: [bin] } },
    { config: { limits } },
  );
  const name = 'up_simulate-research-query';
  const answer = { action: 'accept', content: { interpretation: 'snake' } };
  const client = await connectClient(url, {
    era: 'legacy',
    capabilities: { elicitation: { form: {} } },
    setUp: (one) => one.setRequestHandler('elicitation/create', () => answer),
  });
  const [result, terminal] = await Promise.all([
    client.callTool({ name, arguments: { topic: 'python', ambiguous: true } }),
    run(['call', name, 'topic=tides', ...flags]),
  ]);
  expect(textOf(result)).toContain('python (snake)');
  expect(terminal.stdout).toContain('Research Report: tides');
  expect(terminal.stderr).toMatch(/goes on as a task.*\n(?:.*\n)*\[\d+\] \w+ .*\.\.\./);
});
