import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { expect, it, onTestFinished } from 'vitest';
import { serveGateway, textOf, withConfig } from './support/gateway.ts';
import { TEAM, bearer, logged } from './support/team.ts';

const CALLBACK = 'http://127.0.0.1/callback';

/** oidc-provider, where Ada signs in and agrees to whatever is asked. */
async function startProvider() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const { privateKey } = await generateKeyPair('ES256', { extractable: true });
  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    cookies: { keys: ['for this test'] },
    scopes: ['mcp:read', 'mcp:admin'],
    ttl: { AccessToken: 600, Grant: 600, Interaction: 600, Session: 600 },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: 'mcp:read mcp:admin',
          accessTokenFormat: 'jwt',
          jwt: { sign: { alg: 'ES256' } },
        }),
      },
    },
  });
  async function signIn(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId: 'ada', clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    grant.addResourceScope(params.resource, params.scope);
    const result = { login: { accountId: 'ada' }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  }
  const serve = provider.callback();
  server.on('request', (request, response) => {
    void (request.url.startsWith('/interaction/') ? signIn : serve)(request, response);
  });
  return issuer;
}

/** Follows redirects with their cookies, as a browser would, up to the client's callback. */
async function browse(start) {
  const cookies = [];
  let next = new URL(start);
  while (!next.href.startsWith(CALLBACK)) {
    const response = await fetch(next, {
      redirect: 'manual',
      headers: { cookie: cookies.join('; ') },
    });
    if (!response.headers.has('location')) throw new Error(await response.text());
    cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
    next = new URL(response.headers.get('location'), next);
  }
  return next.searchParams;
}

function newCredentials() {
  const kept = {};
  const slot = (name, save) => ({
    [name]: () => kept[name],
    [save]: (value) => void (kept[name] = value),
  });
  return {
    redirectUrl: CALLBACK,
    clientMetadata: {
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: 'none',
      grant_types: ['authorization_code'],
    },
    ...slot('clientInformation', 'saveClientInformation'),
    ...slot('tokens', 'saveTokens'),
    ...slot('codeVerifier', 'saveCodeVerifier'),
    ...slot('discoveryState', 'saveDiscoveryState'),
    ...slot('authorizationUrl', 'redirectToAuthorization'),
  };
}

it("lets the SDK's client find a real provider, sign in and call under its profile", async () => {
  const config = await withConfig({ auth: {} });
  const [issuer, gateway] = await Promise.all([
    startProvider(),
    serveGateway([...TEAM, ...config]),
  ]);
  const audience = gateway.url;
  const metadata = new URL('/.well-known/oauth-protected-resource/mcp', audience).href;
  const grants = [
    { scope: 'mcp:admin', profile: 'admin' },
    { scope: 'mcp:read', profile: 'reader' },
  ];
  const profiles = { admin: { admin: true }, reader: { readOnly: true } };
  const auth = { oauth: { issuer, audience, grants } };
  await writeFile(config[1], JSON.stringify({ auth, profiles }));
  await expect.poll(async () => (await fetch(metadata)).status).toBe(200);

  const authProvider = newCredentials();
  const transport = () => new StreamableHTTPClientTransport(new URL(audience), { authProvider });
  const newClient = (mode) =>
    new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const first = transport();
  await expect(newClient('legacy').connect(first)).rejects.toThrow(UnauthorizedError);
  expect(Object.fromEntries(authProvider.authorizationUrl().searchParams)).toMatchObject({
    resource: audience,
    scope: 'mcp:read',
    code_challenge_method: 'S256',
  });
  await first.finishAuth(await browse(authProvider.authorizationUrl()));

  for (const mode of ['legacy', { pin: '2026-07-28' }]) {
    const client = newClient(mode);
    onTestFinished(() => client.close());
    await client.connect(transport());
    expect(textOf(await client.callTool({ name: 'pid' }))).toBe(String(gateway.child.pid));
    await expect(client.callTool({ name: 'erase' })).rejects.toThrow('Unknown tool');
  }
  await expect
    .poll(() => logged(gateway, 'call')[0])
    .toMatchObject({
      caller: 'oauth:ada',
      profile: 'reader',
    });

  const headers = bearer(authProvider.tokens().access_token);
  const refused = await fetch(new URL('/metrics', audience), { headers });
  expect([refused.status, refused.headers.get('www-authenticate')]).toEqual([
    403,
    `Bearer error="insufficient_scope", resource_metadata="${metadata}", scope="mcp:admin"`,
  ]);
  expect(await (await fetch(metadata)).json()).toMatchObject({
    resource: audience,
    authorization_servers: [issuer],
    scopes_supported: ['mcp:read'],
  });
});
