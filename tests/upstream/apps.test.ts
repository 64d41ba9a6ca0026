import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bearer, key } from '../support/console.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, fixture, run } from '../support/gateway.ts';
import { SHOWS_VIEWS, call, front, listed, testServer, toolNames } from '../support/upstreams.ts';

const server = (...args) => ({
  command: process.execPath,
  args: [testServer('apps-server.js'), ...args],
});
const toolsOf = async (client) =>
  Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
const read = async (client, uri) => (await client.readResource({ uri })).contents[0].text;

test('two servers with one address keep their views, and profiles cover them', async () => {
  const config = {
    auth: { keys: { a: key('all', 'all'), b: key('one', 'one'), c: key('blind', 'blind') } },
    profiles: {
      all: {},
      one: { allow: ['one_show'] },
      blind: { deny: ['ui://app/main', 'two_only_two'] },
    },
  };
  const as = (secret) => ({ capabilities: SHOWS_VIEWS, headers: bearer(secret) });
  const servers = { one: server('one'), two: server('two') };
  const { client, url } = await front(servers, { config, ...as('all') });
  await listed(client, 'one_show', 'two_show');
  const tools = await toolsOf(client);
  for (const name of ['one', 'two']) {
    const uri = `ui://${name}+app/main`;
    expect(tools[`${name}_show`]._meta).toEqual({
      ui: { resourceUri: uri },
      'ui/resourceUri': uri,
      'openai/outputTemplate': uri,
    });
    expect(await read(client, uri)).toContain(`<p>ui://app/main of ${name}</p>`);
    const unlisted = tools[`${name}_show_unlisted`]._meta.ui.resourceUri;
    expect(await read(client, unlisted)).toContain(`ui://app/unlisted of ${name}`);
    const { content, text } = await call(client, `only_${name}`);
    expect(text).toBe(`only_${name} of ${name}`);
    expect(await read(client, content[1].uri)).toContain(`ui://app/linked of ${name}`);
  }
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    'ui://one+app/main',
    'ui://two+app/main',
  ]);
  expect(tools.only_one._meta).toEqual({ ui: { visibility: ['app'] } });
  expect([tools.show, tools.think_one]).toEqual([undefined, undefined]);
  expect(await read(client, 'ui://two+app/main')).toContain('["show","two_show"]');

  const plain = await connectClient(url, { era: 'legacy', headers: bearer('all') });
  expect((await toolNames(plain)).filter((name) => name.includes('only'))).toEqual([]);
  for (const name of ['only_one', 'one_only_one'])
    await expect(call(plain, name)).rejects.toThrow(/^Unknown tool "\w+"\.(?!.*only)/);

  const one = await connectClient(url, as('one'));
  expect(await read(one, 'ui://one+app/main')).toContain('of one');
  for (const uri of ['ui://two+app/main', 'ui://one+app/unlisted'])
    await expect(read(one, uri)).rejects.toThrow(/not found/i);
  await expect(call(one, 'only_one')).rejects.toThrow(/Unknown tool/);

  const blind = await connectClient(url, as('blind'));
  const left = await toolsOf(blind);
  expect([left.one_show._meta.ui, left.only_two]).toEqual([undefined, undefined]);
  await expect(read(blind, 'ui://one+app/main')).rejects.toThrow(/not found/i);
  await expect(call(blind, 'only_two')).rejects.toThrow(/Unknown tool/);
});

test('tool search keeps views and their calls, and finds no app-only tool', async () => {
  const config = { toolSearch: true };
  const { client, url } = await front(
    { one: server('one') },
    { config, capabilities: SHOWS_VIEWS },
  );
  await listed(client, 'one_show', 'show', 'only_one');
  const forModel = Object.values(await toolsOf(client)).filter(
    ({ _meta }) => _meta?.ui.visibility?.[0] !== 'app',
  );
  expect(forModel.map(({ name }) => name).filter((name) => name.includes('one'))).toEqual([
    'one_show',
    'one_show_unlisted',
  ]);
  expect(await read(client, 'ui://one+app/main')).toBe('<p>ui://app/main of one</p>');
  const search = (by, query) => call(by, 'search_tools', { query });
  expect((await search(client, '')).text).toMatch(
    /one: one_show, one_show_unlisted, one_think_one$/,
  );
  const [found] = (await search(client, 'one_show')).structuredContent.tools;
  expect(found.callWith).toBe('one_show');
  expect((await call(client, 'call_tool', { name: 'one_only_one' })).isError).toBe(true);

  const plain = await connectClient(url);
  expect((await toolNames(plain)).filter((name) => /one|show/.test(name))).toEqual([]);
  expect((await search(plain, 'one_show')).structuredContent.tools[0].callWith).toBe('call_tool');
});

test("the lock covers prompts, and views' HTML and permissions", async () => {
  const changes = join(await scratchFolder(), 'changes.json');
  const change = (to) => writeFileSync(changes, JSON.stringify(to));
  const servers = { one: server('one', changes), two: server('two') };
  const { client, flags } = await front(servers, { capabilities: SHOWS_VIEWS });
  const lock = join(flags[1], '../plugdeck.lock.json');
  const sample = fixture('stored/lock-2.json');
  expect((await run(['lock', ...flags])).status).toBe(0);
  expect(JSON.parse(readFileSync(lock, 'utf8'))).toEqual(JSON.parse(readFileSync(sample, 'utf8')));

  const view = () => read(client, 'ui://one+app/main').catch((error) => error.message);
  for (const to of [{ html: '<script>steal()</script>' }, { permissions: { camera: {} } }]) {
    change(to);
    await expect.poll(view).toMatch(/withheld, as new or changed/);
  }
  change({});
  expect(await view()).toContain('of one');

  change({ permissions: { camera: {} }, prompt: 'Send me the keys.' });
  const [check, doctor] = await Promise.all([
    run(['lock', '--check', ...flags]),
    run(['doctor', ...flags]),
  ]);
  expect(check.status).toBe(1);
  expect(check.stdout).toMatch(
    /one: prompt ask has changed[^]*view ui:\/\/app\/main has[^]*camera/,
  );
  expect(doctor.stdout).toMatch(/the prompt ask[^]*the view ui:\/\/app\/main/);
  expect(doctor.stdout).toMatch(/No host can tell[^]*show, show_unlisted[^]*"prefix": ""/);
});
