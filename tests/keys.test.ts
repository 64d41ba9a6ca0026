import { hash } from 'node:crypto';
import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { run, serveGateway, withConfig } from './support/gateway.ts';
import { TEAM, bearer, follow, keysFor, logged, said } from './support/team.ts';
import { initialize, openSession, post, postStateless, request, toolCall } from './support/wire.ts';

it('adds, lists and revokes keys, and keeps the rest of the file as it was', async () => {
  const config = await withConfig(
    '\uFEFF{\r\n\t// Für uns\r\n\t"profiles": { "ours": {} },\r\n}\r\n',
  );
  const [, path] = config;
  chmodSync(path, 0o640);
  const keys = (...args) => run(['keys', ...args, ...config]);
  const [ada, ci] = await Promise.all([
    keys('add', 'ada@example.com', '--profile', 'ours'),
    keys('add', 'ci', '--profile', 'reader', '--days', '30'),
  ]);
  const text = readFileSync(path, 'utf8');
  for (const { stdout } of [ada, ci]) {
    expect(stdout).toMatch(/^pdk_[\w-]{43}\n$/);
    expect(text).toContain(hash('sha256', stdout.trim()));
  }
  expect(text).toMatch(/^\uFEFF\{\r\n\t\/\/ Für uns\r\n[^]*"readOnly": true/);
  expect(text).not.toMatch(/pdk_|[^\r]\n/);
  expect(statSync(path).mode & 0o777).toBe(process.platform === 'win32' ? 0o666 : 0o640);

  expect((await keys('add', 'ci', '--profile', 'ours')).stderr).toMatch(/already/);
  expect((await keys('add', 'x', '--profile', 'our')).stderr).toMatch(/no profile "our".*ours/);
  expect(readFileSync(path, 'utf8')).toBe(text);
  await keys('revoke', 'ada@example.com');
  expect((await keys('list')).stdout).toMatch(/^NAME .*\nci +reader +20\d\d-.*Z\n$/);
});

it("ends a revoked key's sessions, streams and calls, and no one else's", async () => {
  const config = await withConfig({
    auth: { keys: keysFor({ ada: 'user', bob: 'user' }) },
    profiles: { user: {} },
  });
  const gateway = await serveGateway([...TEAM, '--sse', ...config]);
  const { url } = gateway;
  const connect = async (name) => {
    const headers = bearer(name);
    const session = await openSession(url, headers);
    const listen = request(1, 'subscriptions/listen', {
      notifications: { toolsListChanged: true },
    });
    const wait = toolCall(1, 'wait', { ms: 50_000 }, { _meta: { progressToken: 1 } });
    void postStateless(url, wait, headers).catch(() => {});
    const responses = await Promise.all([
      fetch(url, { headers: session }),
      fetch(new URL('/sse', url), { headers }),
      postStateless(url, listen, headers),
    ]);
    const streams = responses.map(follow);
    return { session, ended: () => streams.map(({ ended }) => ended) };
  };
  const [ada, bob] = [await connect('ada'), await connect('bob')];
  await expect.poll(() => logged(gateway, 'waiting')).toHaveLength(2);

  expect((await run(['keys', 'revoke', 'ada', ...config])).status).toBe(0);
  await expect.poll(ada.ended).toEqual([true, true, true]);
  await expect
    .poll(() => logged(gateway, 'call'))
    .toMatchObject([{ caller: 'key:ada', outcome: 'cancelled' }]);
  expect(await said(url, 'pid', {}, ada.session)).toMatch(/wrong/);
  expect(await said(url, 'pid', {}, bob.session)).toMatch(/^\d+$/);
  expect(bob.ended()).toEqual([false, false, false]);
});

it("makes room for a second caller's sessions and streams, at the cost of the first", async () => {
  const config = await withConfig({
    auth: { keys: keysFor({ ada: 'user', bob: 'user' }) },
    profiles: { user: {} },
    limits: { sessions: 2 },
  });
  const { url } = await serveGateway([...TEAM, '--sse', ...config]);
  const listen = request(1, 'subscriptions/listen', { notifications: { toolsListChanged: true } });
  for (const open of [
    (headers) => post(url, initialize(), headers),
    (headers) => fetch(new URL('/sse', url), { headers }),
    (headers) => postStateless(url, listen, headers),
  ]) {
    const responses = [];
    for (const name of ['ada', 'ada', 'ada', 'bob', 'bob', 'ada'])
      responses.push(await open(bearer(name)));
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 503, 200, 503, 503]);
    const [oldest] = responses.map(follow);
    await expect.poll(() => oldest.ended).toBe(true);
  }
});

it('follows the file, which can close a running gateway and never open it', async () => {
  const config = await withConfig({});
  const gateway = await serveGateway([...TEAM, ...config]);
  const save = (content) =>
    writeFileSync(config[1], content.length ? content : JSON.stringify(content));
  const erase = (headers) => said(gateway.url, 'erase', {}, headers);
  const auth = { keys: keysFor({ ada: 'user' }) };
  expect(await erase({})).toBe('erased');

  save({ auth, profiles: { user: {} } });
  await expect.poll(() => erase({})).toMatch(/^Send/);
  const session = await openSession(gateway.url, bearer('ada'));
  expect(await erase(session)).toBe('erased');

  save({ auth, profiles: { user: { readOnly: true } }, mistake: 'elsewhere' });
  await expect.poll(() => erase(session)).toMatch(/Session not found/);

  const complaints = () => gateway.log().split('stay as they were').length - 1;
  for (const spoil of [
    () => save('{ "auth": '),
    () => save({ auth, profiles: { user: { readonly: true } } }),
    () => rmSync(config[1]),
  ]) {
    const before = complaints();
    spoil();
    await expect.poll(complaints).toBeGreaterThan(before);
    expect([await erase({}), await erase(bearer('ada'))]).toEqual([
      expect.stringMatching(/^Send/),
      expect.stringMatching(/^Unknown tool/),
    ]);
  }

  save({ auth });
  await expect.poll(() => erase(bearer('ada'))).toMatch(/no profile/);
  save(' ');
  await expect.poll(() => erase(bearer('ada'))).toMatch(/wrong/);
  expect(await erase({})).toMatch(/^Send/);
});

it('does not start with a key whose profile is missing', async () => {
  const config = await withConfig({
    auth: { keys: keysFor({ ada: 'usr' }) },
    profiles: { user: {} },
  });
  const { status, stderr } = await run([...TEAM, '--http', '--port', '0', ...config]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/auth.keys.ada.*"usr".*user/)]);
});
