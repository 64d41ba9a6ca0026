// What `HttpClient` shares with the gateway's client for upstreams. None of it loads undici.
import { unescape } from 'node:querystring';
import { OutboundError } from './failure.ts';

/** The options of undici's `EnvHttpProxyAgent`, with the proxies that `env` names. */
export function agentOptions(env: Readonly<Record<string, string | undefined>>) {
  const read = (name: string) => (env[name.toLowerCase()] || env[name] || '').trim();
  const proxy = (name: string) => {
    const value = read(name);
    const url = value.includes('://') ? value : `http://${value}`;
    if (value === '' || /^(?:https?|socks5?):$/.test(URL.parse(url)?.protocol ?? '')) {
      return value && url;
    }
    throw new OutboundError('request', `${name} is not a URL like http://proxy.example:8080.`);
  };
  return {
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    // Through a proxy, these names would mean the proxy's own machine.
    noProxy: `${read('NO_PROXY')},localhost,127.0.0.1,[::1]`,
    // Many proxies refuse CONNECT to port 80.
    proxyTunnel: false,
    // HTTP/2 would put every request on one connection, where long event streams use up the
    // server's limit of streams and one fault fails them all.
    allowH2: false,
    // Each request has its own deadline, and an event stream may be quiet for days.
    headersTimeout: 0,
    bodyTimeout: 0,
  };
}

/** Removes the user and password from a URL, and returns them as an `Authorization` header. */
export function takeBasicCredentials(url: URL): { authorization?: string } {
  if (!url.username && !url.password) return {};
  const credentials = Buffer.from(unescape(`${url.username}:${url.password}`));
  url.username = url.password = '';
  return { authorization: `Basic ${credentials.toString('base64')}` };
}

/** A body's chunks as they arrive. Past `maxBytes` it throws `tooLarge()` and closes the body. */
export async function* boundedBody(
  body: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
  tooLarge: () => Error,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of body ?? []) {
    if ((bytes += chunk.length) > maxBytes) throw tooLarge();
    yield chunk;
  }
}
