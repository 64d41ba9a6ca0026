import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Vault } from '@plugdeck/upstream/caller-logins';
import { expect, it } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, fixture, serveGateway, withConfig } from '../support/gateway.ts';
import { connectionStep, guardedAccounts } from '../support/guarded-accounts.ts';
import { bearer, keysFor, said } from '../support/team.ts';
import { call } from '../support/upstreams.ts';

it('lets each caller sign in, widen and lose a sign-in of their own', async () => {
  const [provider, home] = await Promise.all([guardedAccounts(), scratchFolder()]);
  const robot = { grant: 'client_credentials', clientId: 'robot', clientSecret: 'its-secret' };
  const config = (keys) => ({
    auth: { keys: keysFor(keys) },
    profiles: { user: {} },
    mcpServers: {
      wiki: { url: provider.url, oauth: { perCaller: true } },
      jobs: { url: provider.url, oauth: robot },
    },
  });
  const flags = await withConfig(config({ ann: 'user', bob: 'user', cy: 'user' }));
  const env = { HOME: home, APPDATA: home, LOCALAPPDATA: home, XDG_DATA_HOME: home };
  const gateway = await serveGateway([...flags, '--plugins', 'wiki,jobs'], { env });
  const ask = (key, tool = 'wiki_whoami') => said(gateway.url, tool, {}, bearer(key));
  const begin = async (key) => provider.agree(await connectionStep(gateway, key, 'begin'), key);
  const finish = (key, answer) => connectionStep(gateway, key, 'finish', answer);
  const link = new URL('/#/connections/wiki', gateway.url).href;
  const stored = () => globSync(join(home, '**/state/logins/*.json'));

  expect(await ask('ann')).toContain(`sign in at ${link}`);
  expect(await finish('bob', await begin('ann'))).toContain('was not begun by key:bob');
  expect(await finish('ann', { ...(await begin('ann')), iss: 'https://other.example' })).toMatch(
    /issuer/i,
  );
  const answer = await begin('ann');
  expect(await finish('ann', answer)).toBe('wiki');
  expect(await finish('ann', answer)).toContain('Nothing was connected');
  expect([await ask('ann'), await ask('bob')]).toEqual(['ann', expect.stringContaining(link)]);

  for (const [key, era] of [
    ['bob', 'modern'],
    ['cy', 'legacy'],
  ]) {
    const asked = [];
    const client = await connectClient(gateway.url, {
      era,
      headers: bearer(key),
      capabilities: { elicitation: { url: {} } },
      setUp: (fresh) =>
        fresh.setRequestHandler('elicitation/create', ({ params }) => {
          asked.push(params.url);
          void begin(key).then((given) => finish(key, given));
          return { action: 'accept' };
        }),
    });
    expect((await call(client, 'wiki_whoami')).text).toBe(key);
    expect((await call(client, 'wiki_write')).text).toBe(key);
    expect(asked).toEqual([link, link]);
  }

  provider.expireAll();
  expect(await Promise.all([1, 2, 3].map(() => ask('ann')))).toEqual(['ann', 'ann', 'ann']);
  expect(provider.counts).toEqual({ refreshes: 1, reused: 0 });
  expect(await ask('ann', 'jobs_write')).toBe('robot');
  await expect.poll(() => gateway.log()).toMatch(/"as":"key:ann".*"as":"client:robot"/s);
  const texts = stored().map((path) => readFileSync(path, 'utf8'));
  expect(texts.join() + gateway.log()).not.toMatch(/(?:access|refresh)-\w{8}-/);

  await connectionStep(gateway, 'bob', 'sign-out');
  expect(await ask('bob')).toContain(link);
  expect(stored()).toHaveLength(3);
  writeFileSync(flags[1], JSON.stringify(config({ bob: 'user', cy: 'user' })));
  await expect.poll(stored).toHaveLength(2);
  expect(provider.crossed).toEqual([]);
});

it("opens a stored sign-in of version 1, but not as another person's", async () => {
  const storage = { get: async () => readFileSync(fixture('stored/logins.json'), 'utf8') };
  const vault = new Vault(storage, () => 'the secret');
  expect(Object.values((await vault.read('ann')).logins)).toMatchObject([
    { tokens: { access_token: 'stored' } },
  ]);
  expect((await vault.read('bob')).logins).toEqual({});
});
