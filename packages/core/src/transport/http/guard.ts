import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { StartupError } from '../../kernel/startup-error.ts';
import { HttpError } from './respond.ts';
import type { Authenticate, HttpOptions } from './settings.ts';

const FORWARDING = [
  'forwarded',
  'x-forwarded-for',
  'x-forwarded-host',
  'x-forwarded-proto',
  'x-real-ip',
  'via',
];
const NEEDS_AUTH = 'Set PLUGDECK_TOKEN to a long random value, or pass --no-auth to let anyone in.';

/** Whether a host name or address can only mean this machine. */
export const isLoopback = (host: string) =>
  /^(?:localhost|\[?::1\]?)$/i.test(host) || (isIP(host) === 4 && host.startsWith('127.'));

const split = (host: string) =>
  /^(\[[\da-f:.]+\]|[\w.-]+)(?::(\d+))?$/.exec(host.toLowerCase()) ?? [];
const originOf = (url: string) => `${new URL(url).protocol}//${new URL(url).host}`;

/** Checks where a request comes from. Returns the Origin to allow, if it needs CORS headers. */
export type Guard = (headers: IncomingHttpHeaders) => string | undefined;

/** The rules that keep web pages and other machines out. Throws if the options would let them in. */
export function createGuard(options: HttpOptions & { host: string }): Guard {
  const { host, publicUrl, authenticate, noAuth, allowedHosts = [], allowedOrigins = [] } = options;
  const exposed = !isLoopback(host);
  const { guarded = () => authenticate !== undefined } = options;
  const localOnly = () => !noAuth && !guarded();
  if (exposed && localOnly()) {
    throw new StartupError(`Serving on ${host} lets other machines call every tool. ${NEEDS_AUTH}`);
  }
  const hosts = new Set([host, ...allowedHosts].map((name) => split(name)[1]));
  const origins = new Set(allowedOrigins.map(originOf));
  if (publicUrl) {
    hosts.add(new URL(publicUrl).hostname);
    origins.add(originOf(publicUrl));
  }
  // DNS rebinding needs a name of the attacker's, and gains nothing where a token is asked for.
  const anyName = exposed && guarded() && !publicUrl && allowedHosts.length === 0;
  const acceptsHost = (name: string) =>
    isLoopback(name) ||
    hosts.has(name) ||
    anyName ||
    (exposed && isIP(name.replace(/^\[|\]$/g, '')));

  return (headers) => {
    const [, name, port] = split(headers.host ?? '');
    if (!name || !acceptsHost(name)) {
      throw new HttpError(
        403,
        'This Host is not allowed. Add it to http.allowedHosts, or set http.publicUrl.',
      );
    }
    if (localOnly() && FORWARDING.some((key) => key in headers)) {
      throw new HttpError(403, `This request came through a proxy. ${NEEDS_AUTH}`);
    }
    const { origin } = headers;
    if (origin === undefined || origins.has(origin)) return origin;
    const [, page, pagePort] = split(origin.replace(/^https?:\/\//, ''));
    const ours = page === name || (page && isLoopback(page) && isLoopback(name));
    if (ours && pagePort === port) return undefined;
    throw new HttpError(403, 'This Origin is not allowed. Add it to http.allowedOrigins.');
  };
}

/** The token in a request's `Authorization: Bearer` header. */
export const bearerOf = (request: IncomingMessage) =>
  /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? '')?.[1];

const digest = (value: string) => createHash('sha256').update(value).digest();

/** Lets in whoever sends this one bearer token. */
export function requireToken(token: string): Authenticate {
  const expected = digest(token);
  const caller = { id: 'token' };
  return (request) => {
    const sent = bearerOf(request);
    if (sent && timingSafeEqual(digest(sent), expected)) return caller;
    throw new HttpError(
      401,
      sent ? 'The token is wrong.' : 'Send "Authorization: Bearer <token>".',
      {
        'www-authenticate': sent ? 'Bearer error="invalid_token"' : 'Bearer',
      },
    );
  };
}
