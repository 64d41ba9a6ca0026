import { type Logger, messageOf } from '@plugdeck/core';
import { HttpError } from '@plugdeck/core/host';
import { type JWTPayload, type JWTVerifyGetKey, createRemoteJWKSet, errors, jwtVerify } from 'jose';
import * as z from 'zod';
import type { OAuthSettings } from './settings.ts';

/** What a valid access token says. */
export interface Token {
  subject: string;
  claims: JWTPayload;
  /** In milliseconds since 1970. */
  expires: number;
}

const FETCH_MS = 5000;
// Forged tokens must not make us hammer the provider, and a new key must work at once.
const COOLDOWN_MS = 1000;
const KEYS_MS = 300_000;

const metadata = z.object({ issuer: z.string(), jwks_uri: z.url({ protocol: /^https?$/ }) });

/** Where RFC 8414 and OpenID Connect put an issuer's metadata, in the order that MCP gives. */
function metadataUrls(issuer: string) {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  return new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
}

async function discover(issuer: string) {
  const signal = AbortSignal.timeout(FETCH_MS);
  let problem = 'It has no metadata with a jwks_uri. Set auth.oauth.jwksUrl.';
  for (const url of metadataUrls(issuer)) {
    const response = await fetch(url, { signal, redirect: 'manual' });
    const { data } = metadata.safeParse(await response.json().catch(() => undefined));
    if (data?.issuer === issuer) return data.jwks_uri;
    if (data) problem = `It calls itself ${data.issuer}. Write auth.oauth.issuer exactly so.`;
  }
  throw new Error(problem);
}

function fault(error: unknown) {
  if (error instanceof errors.JWTExpired) return 'The token has expired.';
  if (!(error instanceof errors.JWTClaimValidationFailed)) return 'The key or token is wrong.';
  if (error.claim === 'aud') return 'The token is for another audience.';
  if (error.claim === 'iss') return 'The token is from another issuer.';
  return `The token has no valid ${error.claim}.`;
}

/** Checks JWTs against a provider's keys. It gives the token, or the reason why it is not valid. */
export function createVerifier({ issuer, audience, jwksUrl }: OAuthSettings, log: Logger) {
  let keys: Promise<JWTVerifyGetKey> | undefined;
  let failed = -Infinity;
  const open = async () => {
    try {
      return createRemoteJWKSet(new URL(jwksUrl ?? (await discover(issuer))), {
        timeoutDuration: FETCH_MS,
        cooldownDuration: COOLDOWN_MS,
        cacheMaxAge: KEYS_MS,
      });
    } catch (error) {
      setTimeout(() => (keys = undefined), COOLDOWN_MS).unref();
      throw error;
    }
  };

  // A provider that is down says nothing about the token, and a 401 would send users to sign in.
  const keyFor: JWTVerifyGetKey = async (header, token) => {
    try {
      return await (
        await (keys ??= open())
      )(header, token);
    } catch (error) {
      const { JWKSNoMatchingKey, JWKSMultipleMatchingKeys, JOSENotSupported } = errors;
      const kinds = [JWKSNoMatchingKey, JWKSMultipleMatchingKeys, JOSENotSupported];
      if (kinds.some((kind) => error instanceof kind)) throw error;
      if (performance.now() - failed > COOLDOWN_MS) {
        failed = performance.now();
        const cause = error instanceof Error && error.cause ? error.cause : error;
        log.error(`Cannot get the signing keys of ${issuer}. ${messageOf(cause)}`);
      }
      throw new HttpError(503, 'The token cannot be checked: its issuer is out of reach.', {
        'retry-after': '5',
      });
    }
  };

  return async (jwt: string): Promise<Token | string> => {
    try {
      // The tolerance is for `nbf`, from a provider whose clock is ahead.
      const options = { issuer, audience, requiredClaims: ['exp'], clockTolerance: 30 };
      const { payload: claims } = await jwtVerify(jwt, keyFor, options);
      const subject = claims.sub ?? claims.client_id;
      if (typeof subject !== 'string' || !subject) return 'The token has no valid sub.';
      if ('cnf' in claims) return 'The token is bound to a key of the client. Use a bearer token.';
      return { subject, claims, expires: (claims.exp ?? 0) * 1000 };
    } catch (error) {
      if (error instanceof HttpError) throw error;
      return fault(error);
    }
  };
}
