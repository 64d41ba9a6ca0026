// The steps of OAuth as a client, on the SDK's functions.
import { createPrivateKey, randomBytes } from 'node:crypto';
import {
  ClientCredentialsProvider,
  type FetchLike,
  type OAuthClientMetadata,
  type OAuthClientProvider,
  OAuthError,
  PrivateKeyJwtProvider,
  auth,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  refreshAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { type Caller, ToolError, fillCallerValues, messageOf } from '@plugdeck/core';
import { LOCAL_CALLER, agentOptions } from '@plugdeck/core/host';
import { EnvHttpProxyAgent } from 'undici';
import { shorten } from '../output-tail.ts';
import { type ServerSettings, asTexts, urlOf } from '../settings.ts';
import { joinScopes } from './credentials.ts';
import type { StoredLogin } from './store.ts';

/** A sign-in whose user is at the provider. It is plain data, so another replica can finish it. */
export interface PendingSignIn {
  state: string;
  verifier: string;
  login: StoredLogin;
}

/** How long a person has to sign in. */
export const SIGN_IN_MS = 300_000;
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

/** What Plugdeck tells a provider about itself. */
export const clientMetadataFor = (redirectUrl: string): OAuthClientMetadata => ({
  client_name: 'Plugdeck',
  redirect_uris: [redirectUrl],
  grant_types: ['authorization_code', 'refresh_token'],
  response_types: ['code'],
  token_endpoint_auth_method: 'none',
});

/** The SDK's view of a sign-in, which it fills in as it goes. */
function providerOf(
  server: ServerSettings,
  pending: PendingSignIn,
  visit: (url: URL) => void = () => {},
): OAuthClientProvider {
  const { clientId, clientMetadataUrl, issuer } = server.oauth ?? {};
  const { login } = pending;
  return {
    redirectUrl: login.redirectUrl,
    clientMetadataUrl,
    clientMetadata: clientMetadataFor(login.redirectUrl),
    sdkLogger: {},
    state: () => pending.state,
    clientInformation: () => clientOf(server, login),
    saveClientInformation: (client) => void (login.client = clientId ? undefined : client),
    discoveryState: () => login.discovery,
    saveDiscoveryState(discovery) {
      const found =
        discovery.authorizationServerMetadata?.issuer ?? discovery.authorizationServerUrl;
      if (issuer && new URL(issuer).href !== new URL(found).href)
        throw new ToolError(`it names the provider ${found}, and "oauth.issuer" is ${issuer}`);
      login.discovery = discovery;
    },
    codeVerifier: () => pending.verifier,
    saveCodeVerifier: (value) => void (pending.verifier = value),
    tokens: () => undefined,
    saveTokens: (tokens) => void (login.tokens = tokens),
    redirectToAuthorization: visit,
  };
}

/**
 * The login with new tokens, or `undefined` if the provider wants a new sign-in. The SDK's `auth`
 * would also ask for one when the provider is merely down.
 */
export async function refresh(server: ServerSettings, stored: StoredLogin) {
  const [clientInformation, refreshToken] = [
    clientOf(server, stored),
    stored.tokens?.refresh_token,
  ];
  if (!clientInformation || !refreshToken) return undefined;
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

/** The options for `auth`, from what the server tells a client that comes without a token. */
async function challengeOf(server: ServerSettings, caller: Caller) {
  const serverUrl = urlOf(server) ?? '';
  const response = await fetchFn(serverUrl, {
    method: 'POST',
    redirect: 'manual',
    headers: {
      ...fillCallerValues(asTexts(server.headers), caller, 'headers'),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}',
  });
  await response.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return { serverUrl, resourceMetadataUrl, scope: server.oauth?.scope ?? scope, fetchFn };
}

/** Starts a sign-in, and gives the provider's page. It asks for what the `earlier` one lacked, too. */
export async function beginSignIn(
  server: ServerSettings,
  redirectUrl: string,
  earlier: StoredLogin | undefined,
  caller = LOCAL_CALLER,
) {
  const random = () => randomBytes(24).toString('base64url');
  const login: StoredLogin = { id: random(), redirectUrl };
  const pending: PendingSignIn = { state: random(), verifier: '', login };
  const options = await challengeOf(server, caller);
  const scope = earlier?.missingScope
    ? joinScopes(options.scope, earlier.scope, earlier.missingScope)
    : options.scope;
  const pages: URL[] = [];
  await auth(
    providerOf(server, pending, (url) => pages.push(url)),
    { ...options, scope },
  );
  const [page] = pages;
  // The server chose this address, and a browser or an opener would also run a script or a file.
  if (!page || !/^https?:$/.test(page.protocol))
    throw new ToolError('its sign-in page is not a web address');
  login.scope = page.searchParams.get('scope') ?? undefined;
  return { page, pending };
}

/** Trades the provider's answer for tokens. Check first that its `state` is this sign-in's. */
export async function finishSignIn(
  server: ServerSettings,
  pending: PendingSignIn,
  answer: URLSearchParams,
): Promise<StoredLogin> {
  const [authorizationCode, iss] = [answer.get('code'), answer.get('iss') ?? undefined];
  if (!authorizationCode) {
    // The words of an error are shown only if they are from the provider that was asked.
    const metadata = pending.login.discovery?.authorizationServerMetadata;
    const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
    validateAuthorizationResponseIssuer({
      iss,
      expectedIssuer: metadata?.issuer,
      issParameterSupported,
    });
    const reason = [answer.get('error'), answer.get('error_description')].filter(Boolean);
    throw new ToolError(`the provider answered ${JSON.stringify(reason.join(': '))}`);
  }
  const serverUrl = urlOf(server) ?? '';
  await auth(providerOf(server, pending), { serverUrl, authorizationCode, iss, fetchFn });
  return pending.login;
}

const ALGORITHMS: Record<string, string> = {
  rsa: 'RS256',
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};

function serviceProvider({ oauth = {} }: ServerSettings) {
  const { clientId = '', clientSecret = '', issuer: expectedIssuer } = oauth;
  const client = { clientId, expectedIssuer, logger: {} };
  if (!oauth.privateKey) return new ClientCredentialsProvider({ ...client, clientSecret });
  const key = createPrivateKey(oauth.privateKey);
  const algorithm = ALGORITHMS[key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? ''];
  if (!algorithm) throw new ToolError('"oauth.privateKey" is neither an RSA nor an EC key');
  const privateKey = key.export({ type: 'pkcs8', format: 'pem' }).toString();
  return new PrivateKeyJwtProvider({ ...client, privateKey, algorithm });
}

/** A service account's token, for `scope` or else the usual one, and the scope that it is for. */
export async function serviceToken(server: ServerSettings, scope: string | undefined) {
  const provider = serviceProvider(server);
  const options = await challengeOf({ ...server, headers: undefined }, LOCAL_CALLER);
  const asked = scope ?? options.scope;
  await auth(provider, { ...options, scope: asked });
  const tokens = provider.tokens();
  if (!tokens) throw new ToolError('the provider gave none');
  return { token: tokens.access_token, scope: joinScopes(asked, tokens.scope) };
}
