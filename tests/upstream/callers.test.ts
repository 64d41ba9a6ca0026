import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { accountServer } from '../support/account-server.ts';
import { connectClient, run, serveGateway, withConfig } from '../support/gateway.ts';
import { startIssuer } from '../support/issuer.ts';
import { localServer } from '../support/local-server.ts';
import { answerTo, bearer, keysFor, said } from '../support/team.ts';
import { alive, call, plain, testServer, toolNames } from '../support/upstreams.ts';
import { openSession, request, toolCall } from '../support/wire.ts';

const profiles = { user: {}, trusted: { allow: ['*', 'plugin:mine'] } };

function team(vars = {}) {
  const keys = keysFor({ ann: 'user', bob: 'user', cy: 'trusted' });
  for (const [name, own] of Object.entries(vars)) keys[name].vars = own;
  return { keys };
}

async function serve(config, env = {}) {
  const flags = await withConfig({ profiles, auth: team(), ...config });
  const only = Object.keys(config.mcpServers).join();
  const { url } = await serveGateway([...flags, '--plugins', only], { env });
  const as = (key) => async (name, args) => said(url, name, args, bearer(key));
  const tools = async (key) =>
    (await answerTo(url, request(1, 'tools/list'), bearer(key))).tools.map(({ name }) => name);
  const configure = (next) =>
    writeFileSync(flags[1], JSON.stringify({ profiles, ...config, ...next }));
  return { url, flags, as, tools, configure };
}

it('serves a personal server to its owner, and to a profile only if that names it', async () => {
  const mcpServers = { mine: plain({}, { personal: true }), ours: plain() };
  const { as, tools, flags, configure } = await serve({ mcpServers }, { PLUGDECK_TOKEN: 'owner' });
  await expect
    .poll(() => tools('owner'))
    .toEqual(expect.arrayContaining(['mine_echo', 'ours_echo']));
  expect(await tools('cy')).toContain('mine_echo');
  expect((await tools('ann')).filter((name) => name.startsWith('mine'))).toEqual([]);
  expect(await as('ann')('mine_echo')).toContain('Unknown tool');

  const { stderr } = await run(['keys', 'add', 'dee', '--profile', 'user', ...flags]);
  expect(stderr).toMatch(/mine: not reached: it is personal.*\n {2}ours: with the credentials/);

  configure({ auth: team(), mcpServers: { ours: plain({}, { personal: true }) } });
  await expect.poll(() => tools('ann')).not.toContain('ours_echo');
  expect(await as('ann')('mine_echo')).toContain('Unknown tool');
});

it('sends each caller its own values, in a session of its own', async () => {
  const accounts = accountServer(({ headers }) => `${headers['x-user']}/${headers['x-team']}`);
  const upstream = await localServer(accounts.handle);
  const issuer = await startIssuer();
  onTestFinished(() => Promise.all([upstream.close(), issuer.close()]));
  const entry = (value) => ({
    url: upstream.url,
    headers: { 'X-User': '${caller.id}', 'X-Team': value },
  });
  const { url, as, tools, flags } = await serve({
    auth: {
      ...team({ ann: { T: '$${HOME}${caller.id}' }, bob: { T: 'a\r\nX-Admin: 1' } }),
      oauth: issuer.oauth,
    },
    mcpServers: { wiki: entry('${caller.vars.T}'), crm: entry('${caller.claims.team}') },
    log: { auditFile: 'audit.log' },
  });
  expect(await as('ann')('wiki_whoami')).toBe('key:ann/${HOME}${caller.id}');
  expect(await as('bob')('wiki_whoami')).toContain('control character');
  expect(await as('cy')('wiki_whoami')).toContain(
    '${caller.vars.T}, which the caller key:cy lacks',
  );
  expect(await tools('cy')).toEqual(['read_result', 'crm_connect', 'wiki_connect']);

  const [red, blue] = await Promise.all(
    ['red', 'blue'].map((name) => issuer.sign({ scope: 'plugdeck:user', team: name })),
  );
  expect(await Promise.all([red, blue].map((token) => as(token)('crm_whoami')))).toEqual([
    'oauth:ada/red',
    'oauth:ada/blue',
  ]);
  const session = await openSession(url, bearer(red));
  expect(await said(url, 'crm_whoami', {}, { ...session, ...bearer(blue) })).toBe('oauth:ada/blue');
  expect((await tools(red)).filter((name) => name.includes('_of_'))).toEqual([
    'crm_of_oauth_ada_red',
  ]);
  expect(accounts.crossed).toEqual([]);
  expect(upstream.requests.filter(({ headers }) => headers.authorization)).toEqual([]);

  const audit = join(dirname(flags[1]), 'audit.log');
  await expect.poll(() => readFileSync(audit, 'utf8')).toMatch(/"plugin":"wiki","as":"key:ann"/);
  renameSync(audit, `${audit}.1`);
  await as('ann')('wiki_write');
  await vi.waitFor(() => expect(readFileSync(audit, 'utf8')).toContain('wiki_write'), 20_000);
});

it('gives each caller a process, within a bound, and ends it when idle or revoked', async () => {
  const { as, configure } = await serve({
    auth: team({ ann: { WHO: '~/ann' }, bob: { WHO: 'bob' }, cy: { WHO: 'cy' } }),
    limits: { isolatedProcesses: 2 },
    mcpServers: {
      own: plain({ WHO: '${caller.vars.WHO}' }),
      brief: plain({}, { isolate: true, idleSeconds: 0.1 }),
    },
  });
  const [ann, bob, cy] = ['ann', 'bob', 'cy'].map(as);
  expect([await ann('own_echo'), await bob('own_echo')]).toEqual(['~/ann', 'bob']);
  const [annPid, bobPid] = [await ann('own_pid'), await bob('own_pid')];
  expect(await cy('own_echo')).toBe('cy');
  await expect.poll(() => alive(annPid)).toBe(false);

  const { bob: _, ...keys } = team({ ann: { WHO: '~/ann' } }).keys;
  expect(alive(bobPid)).toBe(true);
  configure({ auth: { keys } });
  await expect.poll(() => alive(bobPid)).toBe(false);

  const pid = await ann('brief_pid');
  await expect.poll(() => alive(pid)).toBe(false);
  expect(await ann('brief_pid')).toMatch(/^\d+$/);
});

it("keeps a caller's lists, changes and questions with that caller", async () => {
  const older = {
    command: process.execPath,
    args: [testServer('older-server.js')],
    env: { SCHEME: 'older' },
  };
  const { url, as } = await serve({ mcpServers: { own: { ...older, isolate: true } } });
  const [ann, bob] = await Promise.all(
    ['ann', 'bob'].map(async (name) => {
      const heard = [];
      const client = await connectClient(url, {
        era: 'legacy',
        headers: bearer(name),
        capabilities: { elicitation: {}, sampling: {} },
        setUp(fresh) {
          fresh.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
          fresh.setRequestHandler('elicitation/create', ({ params }) => ({
            action: 'accept',
            content: { word: `${name} for ${params.message}` },
          }));
          fresh.setRequestHandler('sampling/createMessage', ({ params }) => ({
            role: 'assistant',
            model: 'm',
            content: params.messages[0].content,
          }));
        },
      });
      await expect.poll(() => toolNames(client)).toContain('own_add');
      await client.subscribeResource({ uri: 'older://notes/1' });
      return { client, heard };
    }),
  );
  void as('bob')('own_wait').catch(() => {});
  await expect.poll(() => as('bob')('own_waiting')).toBe('1');
  expect((await call(ann.client, 'own_interview', { who: 'a' })).text).toBe('a: ann for a');

  await call(ann.client, 'own_touch');
  await call(ann.client, 'own_grow');
  await expect.poll(async () => (await toolNames(ann.client)).join()).toContain('own_grown');
  await expect.poll(() => ann.heard).toContain('notifications/resources/updated');
  expect((await toolNames(bob.client)).join()).not.toContain('own_grown');
  expect(bob.heard).not.toContain('notifications/resources/updated');
});

it("shows the console how many callers' processes run, and none of their tools", async () => {
  const mcpServers = { own: plain({}, { isolate: true }) };
  const { url, as } = await serve({ mcpServers }, { PLUGDECK_TOKEN: 'owner' });
  async function part() {
    const answer = await fetch(new URL('/console/api/status', url), { headers: bearer('owner') });
    return (await answer.json()).parts.find(({ name }) => name === 'own');
  }
  expect((await part()).isolated).toEqual({ running: 0 });
  await Promise.all(['ann', 'bob'].map((key) => as(key)('own_pid')));
  expect(await part()).toMatchObject({ isolated: { running: 2 }, entries: { tool: 0 } });
});

it("keeps a revoked key's long results from a new key of its name", async () => {
  const accounts = await localServer(accountServer(() => 'private').handle);
  onTestFinished(accounts.close);
  const { url, as, configure } = await serve({ mcpServers: { wiki: { url: accounts.url } } });
  await expect.poll(() => as('ann')('wiki_whoami')).toBe('private');
  const echo = 'word '.repeat(40_000);
  const long = await answerTo(url, toolCall(1, 'wiki_whoami', { echo }), bearer('ann'));
  const [handle] = /pd_[\w-]{31}/.exec(JSON.stringify(long));
  expect(await as('ann')('read_result', { handle })).toContain('private');

  configure({ auth: { keys: { ann: keysFor({ next: 'user' }).next } } });
  await expect.poll(() => as('next')('wiki_whoami')).toBe('private');
  expect(await as('next')('read_result', { handle })).toContain('No result has this handle');
});

it('sends a server one call at a time, through its questions, and lets callers take turns', async () => {
  const { url, tools } = await serve({ mcpServers: { one: plain({}, { concurrency: 1 }) } });
  await expect.poll(() => tools('ann')).toContain('one_confirm');
  const asked = [];
  const allSent = Promise.withResolvers();
  const [ann, bob] = await Promise.all(
    ['ann', 'bob'].map((name) =>
      connectClient(url, {
        headers: bearer(name),
        capabilities: { elicitation: {} },
        setUp: (client) =>
          client.setRequestHandler('elicitation/create', async ({ params }) => {
            asked.push(`${name} ${params.message}`);
            await allSent.promise;
            return { action: 'decline' };
          }),
      }),
    ),
  );
  const calls = [ann, ann, ann, bob].map((client) =>
    call(client, 'one_confirm', { who: client === ann ? 'ann' : 'bob' }),
  );
  await expect.poll(() => asked).toHaveLength(1);
  await Promise.all([tools('ann'), tools('bob')]);
  allSent.resolve();
  expect((await Promise.all(calls)).filter(({ isError }) => isError)).toEqual([]);
  expect(asked.toSorted((a, b) => a.localeCompare(b))).toEqual([
    'ann ann',
    'ann ann',
    'ann ann',
    'bob bob',
  ]);
  expect(asked.at(-1)).toBe('ann ann');
});
