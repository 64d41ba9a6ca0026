import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../../../../tests/support/environment.ts';
import { localServer } from '../../../../tests/support/local-server.ts';
import { Login } from './login.ts';
import { loginPath, writeLogin } from './store.ts';
import { describeFailure, signIn } from './terminal.ts';

// On macOS no variable moves the user's folder once the process runs.
beforeEach(({ skip }) => skip(process.platform === 'darwin'));

/** A provider whose token endpoint answers as given, and that redirects only to `localhost`. */
async function provider(status, answer) {
  const folder = await scratchFolder();
  for (const name of ['HOME', 'XDG_CONFIG_HOME', 'APPDATA']) vi.stubEnv(name, folder);
  const server = await localServer(({ url, body }, response) => {
    const json = (code, value) => response.writeHead(code).end(JSON.stringify(value));
    if (url.pathname === '/token') return json(status, answer);
    if (url.pathname !== '/register') return json(404, {});
    if (!body.includes('//localhost:')) return json(400, { error: 'invalid_redirect_uri' });
    return json(201, { ...JSON.parse(body), client_id: 'client' });
  });
  onTestFinished(server.close);
  return server;
}

function browser({ searchParams: query }) {
  void fetch(`${query.get('redirect_uri')}?code=code&state=${query.get('state')}`);
}

function signedIn(url) {
  const tokens = { access_token: 'old', refresh_token: 'once' };
  writeLogin(url, { redirectUrl: '', client: { client_id: 'client' }, tokens });
  return new Login('wiki', { url }, { secret() {} });
}

const TOKENS = { access_token: 'new', token_type: 'Bearer' };

it('signs in at a provider that accepts only localhost', async () => {
  const { url } = await provider(200, TOKENS);
  expect(await signIn({ url }, browser)).toMatchObject({
    tokens: TOKENS,
    redirectUrl: expect.stringContaining('//localhost:'),
  });
});

it("gives the token endpoint's own words", async () => {
  const { url } = await provider(400, { error: 'invalid_scope', error_description: 'Too wide.' });
  expect(await signIn({ url }, browser).catch(describeFailure)).toBe('Too wide (invalid_scope)');
});

it('asks for a new sign-in when a refresh is refused, and not when the provider is down', async () => {
  const refusing = await provider(400, { error: 'invalid_grant' });
  expect(await signedIn(refusing.url).renew('old')).toBeUndefined();
  const down = await provider(503, { error: 'temporarily_unavailable' });
  await expect(signedIn(down.url).renew('old')).rejects.toThrow('temporarily_unavailable');
});

it('spends no refresh token while the disk is full', async () => {
  const { url, requests } = await provider(200, TOKENS);
  const login = signedIn(url);
  const { writeFileSync } = fs;
  const full = vi.spyOn(fs, 'writeFileSync').mockImplementation((path) => {
    writeFileSync(path, '');
    throw new Error('ENOSPC: no space left on device, write');
  });
  syncBuiltinESMExports();
  const failure = await login.renew('old').catch(String);
  full.mockRestore();
  syncBuiltinESMExports();
  expect(failure).toContain('the disk is full');
  expect(requests).toEqual([]);
  expect(fs.readdirSync(dirname(loginPath(url))).filter((name) => !name.endsWith('.json'))).toEqual(
    [],
  );
  expect(await login.renew('old')).toBe('new');
});
