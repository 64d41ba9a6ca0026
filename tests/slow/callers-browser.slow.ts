import { once } from 'node:events';
import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, jwtVerify } from 'jose';
import Provider from 'oidc-provider';
import { expect, it, onTestFinished } from 'vitest';
import { accountServer } from '../support/account-server.ts';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { scratchFolder } from '../support/environment.ts';
import { serveGateway, withConfig } from '../support/gateway.ts';
import { connectionStep } from '../support/guarded-accounts.ts';
import { localServer } from '../support/local-server.ts';
import { bearer, keysFor, said } from '../support/team.ts';

/** oidc-provider, with a page that asks only for a name. */
async function startProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey, publicKey } = await generateKeyPair('ES256', { extractable: true });
  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    cookies: { keys: ['for this test'] },
    scopes: ['notes', 'offline_access'],
    ttl: { AccessToken: 600, RefreshToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: 'notes',
          accessTokenFormat: 'jwt',
          jwt: { sign: { alg: 'ES256' } },
        }),
      },
    },
  });
  async function signIn(request, response) {
    const accountId = new URL(request.url, issuer).searchParams.get('name');
    const form = '<form><input name="name" aria-label="Name"><button>Agree</button></form>';
    if (!accountId) return response.writeHead(200, { 'content-type': 'text/html' }).end(form);
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, 'notes');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }
  const serve = provider.callback();
  server.on('request', (request, response) => {
    void (request.url.startsWith('/interaction/') ? signIn : serve)(request, response);
  });
  return { issuer, publicKey };
}

it.skipIf(!CHROMIUM)(
  'lets two people sign in, and a forwarded link connect nobody',
  { timeout: 180_000 },
  async () => {
    const { issuer, publicKey } = await startProvider();
    const expired = new Set();
    const accounts = accountServer(async ({ url, headers }, response) => {
      const resource = `${url.origin}/mcp`;
      if (url.pathname !== '/mcp')
        return response.end(
          JSON.stringify({
            resource,
            authorization_servers: [issuer],
            scopes_supported: ['notes'],
          }),
        );
      const token = expired.has(headers.authorization) ? '' : headers.authorization?.slice(7);
      return jwtVerify(token, publicKey, { issuer, audience: resource }).then(
        ({ payload }) => payload.sub,
        () => response.writeHead(401).end(),
      );
    });
    const upstream = await localServer(accounts.handle);
    onTestFinished(upstream.close);
    const flags = await withConfig({
      auth: { keys: keysFor({ ann: 'user', bob: 'user' }) },
      profiles: { user: {} },
      mcpServers: { wiki: { url: `${upstream.url}/mcp`, oauth: { perCaller: true } } },
    });
    const folder = await scratchFolder();
    const env = { HOME: folder, APPDATA: folder, XDG_DATA_HOME: folder };
    const gateway = await serveGateway([...flags, '--plugins', 'wiki'], { env });
    const ask = (key) => said(gateway.url, 'wiki_whoami', {}, bearer(key));

    async function followLink(key) {
      const [home, route] = /http\S+/.exec(await ask(key))[0].split('#/');
      const browser = await open({ home }, route);
      await browser.signIn(key);
      const card = browser.page.getByRole('region', { name: 'wiki' });
      await expectText(card, 'Not signed in');
      const agree = (name) =>
        browser
          .field('Name')
          .fill(name)
          .then(() => browser.press('Agree'));
      return { ...browser, card, agree };
    }
    const [ann, bob] = [await followLink('ann'), await followLink('bob')];

    await bob.page.goto(await connectionStep(gateway, 'ann', 'begin'));
    await bob.agree('robert');
    await expectText(bob.page.getByRole('alert'), 'was not begun by key:bob');
    expect(await ask('ann')).toContain('needs a sign-in');

    for (const [person, name] of [
      [ann, 'annette'],
      [bob, 'robert'],
    ]) {
      await person.press('Sign in to wiki');
      await person.agree(name);
      await person.page.getByText('Signed in', { exact: true }).waitFor();
    }
    for (const { headers } of upstream.requests) expired.add(headers.authorization);
    expect([await ask('ann'), await ask('bob')]).toEqual(['annette', 'robert']);
    await ann.go('tools');
    await expectText(ann.page.locator('main'), 'wiki_of_annette');
    expect(await ann.page.locator('main').innerText()).not.toContain('robert');

    await bob.press('Sign out of wiki');
    await expectText(bob.card, 'Not signed in');
    expect([await ask('ann'), await ask('bob')]).toEqual([
      'annette',
      expect.stringContaining('needs a sign-in'),
    ]);
  },
);
