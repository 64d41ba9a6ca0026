import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { serveGateway, withConfig } from '../support/gateway.ts';
import { connectionStep, guardedAccounts } from '../support/guarded-accounts.ts';
import { redisServer, startRedis } from '../support/redis.ts';
import { bearer, keysFor, said } from '../support/team.ts';

const NAMES = Array.from({ length: 50 }, (_, at) => `person${at}`);

it.skipIf(!redisServer)(
  'keeps fifty callers apart on two replicas',
  { timeout: 180_000 },
  async () => {
    const [provider, redis] = await Promise.all([guardedAccounts(), startRedis()]);
    onTestFinished(() => redis.stop());
    const keys = keysFor(Object.fromEntries(NAMES.map((name) => [name, 'user'])));
    const config = {
      redis: redis.url,
      cluster: { secret: 'a secret that only the replicas know' },
      auth: { keys },
      profiles: { user: {} },
      mcpServers: { wiki: { url: provider.url, oauth: { perCaller: true } } },
    };
    const flags = await withConfig(config);
    const start = () => serveGateway([...flags, '--plugins', 'wiki']);
    const replicas = await Promise.all([start(), start()]);
    const ask = (replica, key, echo) => said(replica.url, 'wiki_whoami', { echo }, bearer(key));

    /** Everyone calls each replica twice at once, and must get their own name and words back. */
    async function everyoneCalls(names) {
      const calls = names.flatMap((name) =>
        [...replicas, ...replicas].map((replica) => ({ name, replica, echo: crypto.randomUUID() })),
      );
      expect(
        await Promise.all(calls.map(({ name, replica, echo }) => ask(replica, name, echo))),
      ).toEqual(calls.map(({ name, echo }) => `${name} ${echo}`));
    }

    for (const [at, name] of NAMES.entries()) {
      const page = await connectionStep(replicas[at % 2], name, 'begin');
      expect(page).toContain('/authorize');
      await connectionStep(replicas[1 - (at % 2)], name, 'finish', provider.agree(page, name));
    }
    await everyoneCalls(NAMES);

    provider.expireAll();
    await everyoneCalls(NAMES);
    expect(provider.counts).toEqual({ refreshes: 50, reused: 0 });

    const [atProvider, signedOut, replaced, ...rest] = NAMES;
    provider.revoke(atProvider);
    await connectionStep(replicas[0], signedOut, 'sign-out');
    keys[replaced].sha256 = hash('sha256', 'successor');
    writeFileSync(flags[1], JSON.stringify(config));
    for (const replica of replicas) {
      for (const key of [atProvider, signedOut, 'successor'])
        await expect.poll(() => ask(replica, key)).toContain('needs a sign-in');
    }
    await expect
      .poll(async () => (await redis.command('keys', '*:logins:*')).split('\n'))
      .toHaveLength(49);

    for (const at of [0, 1]) {
      replicas[at].child.kill('SIGKILL');
      replicas[at] = await start();
      provider.expireAll();
      await everyoneCalls(rest);
    }
    expect([provider.counts.reused, provider.crossed]).toEqual([0, []]);
  },
);
