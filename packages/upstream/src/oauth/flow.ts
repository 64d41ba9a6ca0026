import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type FetchLike,
  type OAuthClientProvider,
  OAuthError,
  auth,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { messageOf } from '@plugdeck/core';
import { StartupError, agentOptions } from '@plugdeck/core/host';
import { EnvHttpProxyAgent } from 'undici';
import { shorten } from '../output-tail.ts';
import { type ServerSettings, asTexts, urlOf } from '../settings.ts';
import { type StoredLogin, writeLogin } from './store.ts';

export { loginPath } from './store.ts';

const SIGN_IN_MS = 300_000;
const REQUEST_MS = 30_000;

const dispatcher = new EnvHttpProxyAgent({ ...agentOptions(process.env), maxResponseSize: 1e6 });
// Node's own `fetch`, not undici's: the SDK reads an error only from Node's own `Response`.
const fetchFn: FetchLike = (url, init) =>
  fetch(url, Object.assign({ ...init, signal: AbortSignal.timeout(REQUEST_MS) }, { dispatcher }));

/** What went wrong in a sign-in or refresh, in one line. */
export function describeFailure(error: unknown): string {
  const code = error instanceof OAuthError && error.code !== error.message && error.code;
  const detail = code || (error instanceof Error && error.cause ? messageOf(error.cause) : '');
  const message = shorten(messageOf(error), 500).replace(/\s+/g, ' ').replace(/\.$/, '');
  return detail ? `${message} (${detail})` : message;
}

const clientOf = ({ oauth }: ServerSettings, stored: StoredLogin) =>
  oauth?.clientId
    ? { client_id: oauth.clientId, client_secret: oauth.clientSecret }
    : stored.client;

/** The SDK's view of a sign-in. Nothing is stored until there are tokens. */
function providerOf(
  server: ServerSettings,
  stored: StoredLogin,
  visit: (url: URL) => void,
  state: string,
): OAuthClientProvider {
  const { clientId, clientSecret, scope } = server.oauth ?? {};
  let verifier = '';
  return {
    redirectUrl: stored.redirectUrl,
    clientMetadata: {
      client_name: 'Plugdeck',
      redirect_uris: [stored.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: clientSecret ? 'client_secret_basic' : 'none',
      scope,
    },
    sdkLogger: {},
    state: () => state,
    clientInformation: () => clientOf(server, stored),
    saveClientInformation: (client) => void (stored.client = clientId ? undefined : client),
    discoveryState: () => stored.discovery,
    saveDiscoveryState: (discovery) => void (stored.discovery = discovery),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    tokens: () => undefined,
    saveTokens: (tokens) => writeLogin(urlOf(server) ?? '', { ...stored, tokens }),
    redirectToAuthorization: visit,
  };
}

/**
 * The login with new tokens, or `undefined` if the provider wants a new sign-in. The SDK's `auth`
 * would also ask for one when the provider is merely down.
 */
export async function refresh(server: ServerSettings, stored: StoredLogin, refreshToken: string) {
  const clientInformation = clientOf(server, stored);
  if (!clientInformation) return undefined;
  const found =
    stored.discovery ?? (await discoverOAuthServerInfo(urlOf(server) ?? '', { fetchFn }));
  try {
    const tokens = await refreshAuthorization(found.authorizationServerUrl, {
      metadata: found.authorizationServerMetadata,
      resource: found.resourceMetadata?.resource,
      clientInformation,
      refreshToken,
      fetchFn,
    });
    return { ...stored, tokens: { ...tokens, issuer: stored.tokens?.issuer } };
  } catch (error) {
    if (error instanceof OAuthError && /^(?:invalid|unauthorized|access)_/.test(error.code))
      return undefined;
    throw new Error(describeFailure(error), { cause: error });
  }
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
  const { clientId, callbackPort = 0, redirectUri } = server.oauth ?? {};
  const state = randomBytes(24).toString('base64url');
  const returned = Promise.withResolvers<URLSearchParams>();
  const listener = createServer((request, response) => {
    const query = URL.parse(request.url ?? '', 'http://localhost')?.searchParams;
    const ours = query?.get('state') === state;
    response.writeHead(ours ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    if (!ours) response.end('Not found.');
    else
      response.end('You can close this page, and return to the terminal.', () =>
        returned.resolve(query),
      );
  });
  const wanted = redirectUri ? Number(new URL(redirectUri).port) : callbackPort;
  await once(listener.listen(wanted, '127.0.0.1'), 'listening');
  try {
    const { resourceMetadataUrl, scope } = await challengeOf(server);
    const options = {
      serverUrl: urlOf(server) ?? '',
      resourceMetadataUrl,
      scope: server.oauth?.scope ?? scope,
      fetchFn,
    };
    const begin = async (host: string) => {
      const { port } = listener.address() as AddressInfo;
      const redirectUrl = redirectUri ?? `http://${host}:${port}/callback`;
      const provider = providerOf(server, { redirectUrl }, visit, state);
      await auth(provider, options);
      return provider;
    };
    const provider = await begin('127.0.0.1').catch((error: unknown) => {
      if (clientId || redirectUri || error instanceof StartupError) throw error;
      // Some providers register a client only if its redirect address says `localhost`.
      return begin('localhost');
    });
    const late = new StartupError(`nobody signed in within ${SIGN_IN_MS / 60_000} minutes`);
    setTimeout(returned.reject, SIGN_IN_MS, late).unref();
    const answer = await returned.promise;
    const authorizationCode = answer.get('code');
    if (!authorizationCode) {
      const reason = [answer.get('error'), answer.get('error_description')].filter(Boolean);
      throw new StartupError(`the provider answered ${JSON.stringify(reason.join(': '))}`);
    }
    await auth(provider, { ...options, authorizationCode, iss: answer.get('iss') ?? undefined });
  } finally {
    listener.close().closeAllConnections();
  }
}
