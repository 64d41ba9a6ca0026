import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { accountServer } from '../support/account-server.ts';
import { scratchFolder } from '../support/environment.ts';
import { CLI, cleanEnv, run, serveGateway, withConfig } from '../support/gateway.ts';
import { guardedAccounts } from '../support/guarded-accounts.ts';
import { localServer } from '../support/local-server.ts';
import { bearer, keysFor, said } from '../support/team.ts';

/** Runs `plugdeck login`, and agrees as `boss` on the page that it names. */
async function login(provider, args, env) {
  const child = spawn(process.execPath, [CLI, 'login', ...args], { env: cleanEnv(env) });
  onTestFinished(() => void child.kill('SIGKILL'));
  const closed = once(child, 'close');
  for await (const line of createInterface(child.stderr)) {
    const back = URL.parse(line)?.searchParams.get('redirect_uri');
    if (back) await fetch(`${back}?${new URLSearchParams(provider.agree(line, 'boss'))}`);
  }
  expect(await closed).toEqual([0, null]);
}

it("marks every server that would share the owner's sign-in", async () => {
  const [provider, home] = await Promise.all([guardedAccounts(), scratchFolder()]);
  const { url } = provider;
  const mcpServers = {
    wiki: { url },
    twin: { url },
    open: { url, personal: false },
    each: { url, oauth: { perCaller: true } },
  };
  const auth = { keys: keysFor({ ann: 'user' }) };
  const flags = await withConfig({ auth, profiles: { user: {} }, mcpServers });
  const env = { HOME: home, APPDATA: home, LOCALAPPDATA: home, XDG_DATA_HOME: home };
  await login(provider, ['wiki', ...flags], env);

  const gateway = await serveGateway([...flags, '--plugins', 'wiki,twin,open,each'], {
    env: { ...env, PLUGDECK_TOKEN: 'owner' },
  });
  const ask = (key, server) => said(gateway.url, `${server}_whoami`, {}, bearer(key));
  await expect.poll(() => ask('owner', 'twin')).toBe('boss');
  await expect.poll(() => ask('ann', 'open')).toBe('boss');
  expect(await ask('ann', 'wiki')).toContain('Unknown tool');
  expect(await ask('ann', 'twin')).toContain('Unknown tool');
  expect(await ask('ann', 'each')).toContain('sign in at');

  const document = new URL('/oauth/client.json', gateway.url).href;
  expect(await (await fetch(document)).json()).toMatchObject({
    client_id: document,
    redirect_uris: [new URL('/oauth/callback', gateway.url).href],
  });

  const { stdout } = await run(['doctor', ...flags, '--plugins', 'wiki'], { env, cwd: home });
  expect(stdout).toContain('wiki: not reached: it is personal');
});

it('locks the tools that a server shows to the values of --key and --claims', async () => {
  const upstream = await localServer(accountServer(({ headers }) => headers['x-who']).handle);
  onTestFinished(upstream.close);
  const entry = (value) => ({ url: upstream.url, headers: { 'X-Who': value } });
  const flags = await withConfig({
    auth: { keys: { ann: { ...keysFor({ ann: 'user' }).ann, vars: { TEAM: 'red' } } } },
    profiles: { user: {} },
    mcpServers: { wiki: entry('${caller.vars.TEAM}'), crm: entry('${caller.claims.team}') },
  });
  expect((await run(['lock', ...flags, '--key', 'ann'])).stderr).toContain(
    'needs caller.claims.team',
  );
  const locked = await run(['lock', ...flags, '--key', 'ann', '--claims', '{"team":"blue"}']);
  expect(locked.stdout).toContain('wiki (3), crm (3)');
  const lock = readFileSync(join(dirname(flags[1]), 'plugdeck.lock.json'), 'utf8');
  expect(lock.match(/of_\w+/g)).toEqual(expect.arrayContaining(['of_red', 'of_blue']));
});
