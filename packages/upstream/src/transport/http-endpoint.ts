import { setImmediate as nextTurn } from 'node:timers/promises';
import { fillCallerValues, messageOf } from '@plugdeck/core';
import { Cookies, agentOptions, boundedBody, takeBasicCredentials } from '@plugdeck/core/host';
import { type EventSourceMessage, createParser } from 'eventsource-parser';
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { type Credentials, scopeRefused } from '../oauth/credentials.ts';
import { type ServerSettings, asTexts, urlOf } from '../settings.ts';
import { LARGE_CHUNK, jsonIn, tooLarge } from './messages.ts';
import { type TransportContext, UpstreamError } from './transport.ts';

/** An HTTP response whose body is still to be read. */
export type Reply = Dispatcher.ResponseData;

interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string | undefined>;
  body?: string;
  signal?: AbortSignal;
}

const REDIRECTS = 3;
// The first may only take up the token that another replica stored, which may have run out too.
const RENEWALS = 2;
const LONGEST_REASON = 300;
const SMALL_MESSAGE = 256 * 1024;
const MESSAGES_AT_ONCE = 4;
// A proxy gives these 4xx when the server already has the request.
const AFTER_FORWARDING = [408, 424, 499];
const NEVER_CONNECTED =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|UND_ERR_INVALID_ARG)$|CERT/;

/** Any failure of an HTTP request, in words for a caller. They name no address. */
export function asUpstreamError(error: unknown): UpstreamError {
  if (error instanceof UpstreamError) return error;
  const code = error instanceof Error && 'code' in error ? String(error.code) : messageOf(error);
  // A route can also be lost after the request has gone.
  const wasOpen =
    error instanceof Error && 'syscall' in error && /^(?:read|write)$/.test(String(error.syscall));
  return NEVER_CONNECTED.test(code) && !wasOpen
    ? new UpstreamError(`cannot be reached (${code})`, { unsent: true })
    : new UpstreamError(`broke the connection (${code})`);
}

/** The error for an HTTP status, with the server's reason unless that is a whole page. */
export function refusal(status: number, body: string): UpstreamError {
  const reason = body.slice(0, 10_000).trim().replace(/\s+/g, ' ');
  const shown = /^[^<]/.test(reason) && reason.length <= LONGEST_REASON ? ` (${reason})` : '';
  const fix = status === 403 ? 'Its credentials do not allow this.' : undefined;
  // A 303 is the usual answer to a POST that has been carried out.
  const refused = status < 500 && status !== 303 && !AFTER_FORWARDING.includes(status);
  return new UpstreamError(`answered with HTTP ${status}${shown}`, { status, refused, fix });
}

/** The scope that a 403 asks for, if more scope is what it lacks. */
function missingScope({ headers }: Reply) {
  const challenge = String(headers['www-authenticate']);
  if (!/\berror="?insufficient_scope\b/.test(challenge)) return undefined;
  return /[ ,]scope=(?:"([ !#-~]{1,2000})"|([!#-+\--~]{1,2000}))/
    .exec(challenge)
    ?.slice(1)
    .find(Boolean);
}

/** Whether a response is an event stream. */
export const isEventStream = ({ headers }: Reply) =>
  /^text\/event-stream/i.test(String(headers['content-type']));

/** The connections to one HTTP server, with its headers, its cookies and the user's login. */
export class HttpEndpoint {
  readonly url: URL;
  readonly #headers: Record<string, string>;
  readonly #dispatcher: Dispatcher;
  readonly #cookies = new Cookies();
  readonly #login: Credentials;
  /** The sign-in under which its session and cookies were made. */
  #signIn?: string;
  readonly #maxBytes: number;
  /** The bytes of all messages that are still arriving. */
  #buffered = 0;

  constructor(
    server: ServerSettings,
    login: Credentials,
    { maxBytes, env, caller }: TransportContext,
  ) {
    this.#login = login;
    this.#maxBytes = maxBytes;
    this.url = new URL(urlOf(server) ?? '');
    this.#headers = {
      'user-agent': 'plugdeck',
      ...takeBasicCredentials(this.url),
      ...Object.fromEntries(
        new Headers(fillCallerValues(asTexts(server.headers), caller, 'headers')),
      ),
    };
    this.#dispatcher = new EnvHttpProxyAgent(agentOptions(env));
  }

  /** Sends a request. It is repeated only where the server says that it did not run. */
  async send(outgoing: HttpRequest, url = this.url): Promise<Reply> {
    const ownKey = 'authorization' in this.#headers;
    let token = ownKey ? undefined : await this.#login.token();
    for (let redirects = 0, renewals = 0; ;) {
      this.#assertSameAccount();
      const headers = this.#cookies.addTo({ ...this.#headers, ...outgoing.headers }, url);
      if (token) headers.authorization = `Bearer ${token}`;
      const reply = await request(url, { ...outgoing, headers, dispatcher: this.#dispatcher });
      // A load balancer sends a session back to the machine that has it by a cookie.
      const setCookie = reply.headers['set-cookie'];
      if (setCookie) await this.#cookies.store(url, [setCookie].flat());
      const scope = ownKey || reply.statusCode !== 403 ? undefined : missingScope(reply);
      if (!scope && ![307, 308, 401].includes(reply.statusCode)) return reply;
      await reply.body.dump();
      if (scope) {
        token = await this.#login.widen(scope);
        if (renewals++ < RENEWALS) continue;
        throw scopeRefused(scope);
      }
      if (reply.statusCode === 401) {
        if (ownKey) {
          const fix = 'Check its "headers".';
          throw new UpstreamError('refused its configured credentials', { unsent: true, fix });
        }
        token = renewals++ < RENEWALS ? await this.#login.renew(token) : undefined;
        if (!token) throw this.#login.refused();
        continue;
      }
      url = new URL(String(reply.headers.location), url);
      // The headers hold credentials, which are for the configured origin alone.
      if (url.origin !== this.url.origin || ++redirects > REDIRECTS) {
        const fix = `If you trust ${url.origin}, put the new address in its "url".`;
        throw new UpstreamError('redirects to another address', { unsent: true, fix });
      }
    }
  }

  /** A whole body. */
  async text(reply: Reply): Promise<string> {
    const body = boundedBody(this.#metered(reply), this.#maxBytes, () => tooLarge(this.#maxBytes));
    return new TextDecoder().decode(Buffer.concat(await Array.fromAsync(body)));
  }

  /** The JSON in a body or an event, or `undefined`. */
  parse(text: string): unknown {
    return jsonIn(text, this.#maxBytes);
  }

  /** Reads an event stream to its end. */
  async events(
    reply: Reply,
    onEvent: (event: EventSourceMessage) => void,
    onRetry?: (ms: number) => void,
  ) {
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent,
      onRetry,
      maxBufferSize: this.#maxBytes,
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw tooLarge(this.#maxBytes);
      },
    });
    const endsEvent = (chunk: Buffer) => chunk.includes('\n\n') || chunk.includes('\r\n\r\n');
    for await (const chunk of this.#metered(reply, endsEvent)) {
      parser.feed(decoder.decode(chunk, { stream: true }));
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  /** A session must not outlive its sign-in, since the next may be another account's. */
  #assertSameAccount() {
    const { signIn } = this.#login;
    if ((this.#signIn ??= signIn) !== signIn)
      throw new UpstreamError('has another sign-in now', { unsent: true, expired: true });
  }

  /** A body's chunks. When too much is arriving at once, it fails the large messages alone. */
  async *#metered({ body }: Reply, endsMessage?: (chunk: Buffer) => boolean) {
    let bytes = 0;
    const count = (change: number) => {
      bytes += change;
      this.#buffered += change;
    };
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        count(endsMessage?.(chunk) ? -bytes : chunk.length);
        if (bytes > SMALL_MESSAGE && this.#buffered > MESSAGES_AT_ONCE * this.#maxBytes)
          throw new UpstreamError('sent too many large messages at once (limits.resultBytes)');
        yield chunk;
        if (chunk.length >= LARGE_CHUNK) await nextTurn();
      }
    } finally {
      count(-bytes);
    }
  }
}
