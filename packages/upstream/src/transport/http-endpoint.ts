import { unescape } from 'node:querystring';
import { messageOf } from '@plugdeck/core';
import { parseRelayed } from '@plugdeck/core/host';
import { type EventSourceMessage, createParser } from 'eventsource-parser';
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import type { Login } from '../oauth/login.ts';
import { type ServerSettings, asTexts, urlOf } from '../settings.ts';
import type { TransportContext } from './stdio.ts';
import { UpstreamError, tooLarge } from './transport.ts';

/** An HTTP response whose body is still to be read. */
export type Reply = Dispatcher.ResponseData;

interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: Record<string, string | undefined>;
  body?: string;
  signal?: AbortSignal;
}

const REDIRECTS = 3;
const LONGEST_REASON = 300;
const NEVER_CONNECTED =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT|UND_ERR_INVALID_ARG)$|CERT/;

/** Any failure of an HTTP request, in words for a caller. They name no address. */
export function asUpstreamError(error: unknown): UpstreamError {
  if (error instanceof UpstreamError) return error;
  const code = error instanceof Error && 'code' in error ? String(error.code) : messageOf(error);
  return NEVER_CONNECTED.test(code)
    ? new UpstreamError(`cannot be reached (${code})`, { unsent: true })
    : new UpstreamError(`broke the connection (${code})`);
}

/** The error for an HTTP status, with the server's reason unless that is a whole page. */
export function refusal(status: number, body: string): UpstreamError {
  const reason = body.trim().replace(/\s+/g, ' ');
  const shown = /^[^<]/.test(reason) && reason.length <= LONGEST_REASON ? ` (${reason})` : '';
  const fix = status === 403 ? 'Its credentials do not allow this.' : undefined;
  return new UpstreamError(`answered with HTTP ${status}${shown}`, { status, fix });
}

/** Whether a response is an event stream. */
export const isEventStream = ({ headers }: Reply) =>
  /^text\/event-stream/i.test(String(headers['content-type']));

/** A pool of connections, through the proxy that the environment names. */
export function connections(env: TransportContext['env']): Dispatcher {
  const bypass = env.no_proxy ?? env.NO_PROXY ?? '';
  return new EnvHttpProxyAgent({
    noProxy: bypass === '*' ? bypass : `${bypass},localhost,127.0.0.1,[::1]`,
    proxyTunnel: false,
    // Each call has its own deadline, and a stream may be quiet for days.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}

/** The connections to one HTTP server, with its configured headers and the user's login. */
export class HttpEndpoint {
  readonly url: URL;
  readonly #headers: Record<string, string>;
  readonly #dispatcher: Dispatcher;
  private readonly login: Login;
  private readonly maxBytes: number;

  constructor(
    server: ServerSettings,
    login: Login,
    maxBytes: number,
    env: TransportContext['env'],
  ) {
    this.login = login;
    this.maxBytes = maxBytes;
    const url = (this.url = new URL(urlOf(server) ?? ''));
    const user = unescape(`${url.username}:${url.password}`);
    this.#headers = {
      'user-agent': 'plugdeck',
      ...(url.username && { authorization: `Basic ${Buffer.from(user).toString('base64')}` }),
      ...Object.fromEntries(new Headers(asTexts(server.headers))),
    };
    this.#dispatcher = connections(env);
  }

  /** Sends a request. It is repeated only where the server says that it did not run. */
  async send(ask: HttpRequest, url = this.url): Promise<Reply> {
    const ownKey = 'authorization' in this.#headers;
    let token = ownKey ? undefined : this.login.token;
    for (let redirects = 0, renewed = false; ;) {
      const headers = { ...this.#headers, ...ask.headers };
      if (token) headers.authorization = `Bearer ${token}`;
      const reply = await request(url, { ...ask, headers, dispatcher: this.#dispatcher });
      if (![307, 308, 401].includes(reply.statusCode)) return reply;
      await reply.body.dump();
      if (reply.statusCode === 401) {
        token = ownKey || renewed ? undefined : await this.login.renew(token);
        renewed = true;
        if (!token) throw this.login.refused(ownKey);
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
  async text({ body }: Reply): Promise<string> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > this.maxBytes) throw tooLarge(this.maxBytes);
      chunks.push(chunk);
    }
    return new TextDecoder().decode(Buffer.concat(chunks));
  }

  /** Reads an event stream to its end. */
  async events(
    { body }: Reply,
    onEvent: (event: EventSourceMessage) => void,
    onRetry?: (ms: number) => void,
  ) {
    const decoder = new TextDecoder();
    let bytes = 0;
    const ended = () => (bytes = 0);
    const parser = createParser({ onEvent: (event) => (ended(), onEvent(event)), onRetry });
    for await (const chunk of body as AsyncIterable<Buffer>) {
      // A blank line ends an event. Without this, keep-alive comments would add up.
      if (chunk.includes('\n\n') || chunk.includes('\r\n\r\n')) ended();
      if ((bytes += chunk.length) > this.maxBytes) throw tooLarge(this.maxBytes);
      parser.feed(decoder.decode(chunk, { stream: true }));
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}

/** The JSON in a body or an event, or `undefined`. */
export function jsonIn(text: string): unknown {
  try {
    return parseRelayed(text);
  } catch {
    return undefined;
  }
}
