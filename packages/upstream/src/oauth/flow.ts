import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type FetchLike,
  type OAuthClientProvider,
  auth,
  extractWWWAuthenticateParams,
} from '@modelcontextprotocol/client';
import { StartupError } from '@plugdeck/core/host';
import { fetch } from 'undici';
import { type ServerSettings, asTexts, urlOf } from '../settings.ts';
import { connections } from '../transport/http-endpoint.ts';
import { type Stored, writeLogin } from './store.ts';

const SIGN_IN_MS = 300_000;
const REQUEST_MS = 30_000;

const dispatcher = connections(process.env);
// undici's own types for a request and a response differ from Node's only in name.
const fetchFn = ((url: string | URL, init?: object) =>
  fetch(url, {
    ...init,
    dispatcher,
    signal: AbortSignal.timeout(REQUEST_MS),
  })) as unknown as FetchLike;

/** The SDK's view of a login. Nothing is stored until there are tokens. */
function providerOf(
  server: ServerSettings,
  stored: Stored,
  visit: (url: URL) => void,
  state?: string,
): OAuthClientProvider {
  const { clientId: client_id, clientSecret: client_secret, scope } = server.oauth ?? {};
  let verifier = '';
  return {
    redirectUrl: stored.redirectUrl,
    clientMetadata: {
      client_name: 'Plugdeck',
      redirect_uris: [stored.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: client_secret ? 'client_secret_basic' : 'none',
      scope,
    },
    sdkLogger: {},
    state: () => state ?? '',
    clientInformation: () => (client_id ? { client_id, client_secret } : stored.client),
    saveClientInformation: (client) => void (stored.client = client_id ? undefined : client),
    discoveryState: () => stored.discovery,
    saveDiscoveryState: (discovery) => void (stored.discovery = discovery),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    tokens: () => stored.tokens,
    saveTokens: (tokens) => writeLogin(urlOf(server) ?? '', Object.assign(stored, { tokens })),
    redirectToAuthorization: visit,
  };
}

/** Trades a refresh token for new tokens, and stores them. */
export async function refresh(server: ServerSettings, stored: Stored): Promise<void> {
  const provider = providerOf(server, stored, () => {});
  await auth(provider, { serverUrl: urlOf(server) ?? '', fetchFn });
}

/** What the server tells a client that comes without a token. */
async function challengeOf(server: ServerSettings) {
  const response = await fetchFn(urlOf(server) ?? '', {
    method: 'POST',
    redirect: 'manual',
    headers: {
      ...asTexts(server.headers),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** Signs in through the browser. `visit` sends the user to the provider's page. */
export async function signIn(server: ServerSettings, visit: (url: URL) => void): Promise<void> {
  const state = randomBytes(24).toString('base64url');
  const listener = createServer((request, response) => {
    const { searchParams } = URL.parse(request.url ?? '', 'http://localhost') ?? {};
    const ours = searchParams?.get('state') === state;
    response.writeHead(ours ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    response.end(
      ours ? 'You can close this page, and return to the terminal.' : 'Not found.',
      () => {
        if (ours) listener.emit('answer', searchParams);
      },
    );
  });
  await once(listener.listen(server.oauth?.callbackPort ?? 0, '127.0.0.1'), 'listening');
  try {
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`;
    const provider = providerOf(server, { redirectUrl }, visit, state);
    const { resourceMetadataUrl, scope } = await challengeOf(server);
    const options = {
      serverUrl: urlOf(server) ?? '',
      resourceMetadataUrl,
      scope: server.oauth?.scope ?? scope,
      fetchFn,
    };
    await auth(provider, options);
    const [answer] = (await once(listener, 'answer', {
      signal: AbortSignal.timeout(SIGN_IN_MS),
    }).catch(() => {
      throw new StartupError(`nobody signed in within ${SIGN_IN_MS / 60_000} minutes`);
    })) as [URLSearchParams];
    const authorizationCode = answer.get('code');
    if (!authorizationCode)
      throw new StartupError(`the provider answered ${JSON.stringify(answer.get('error'))}`);
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
  } finally {
    listener.close().closeAllConnections();
  }
}

export { loginPath } from './store.ts';
