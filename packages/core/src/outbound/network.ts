// Loaded on the first request: undici is slow to import.
import { isIP } from 'node:net';
import { EnvHttpProxyAgent, type RequestInit, buildConnector, fetch } from 'undici';
import { untilAborted } from './abort.ts';
import { bareHost, hostMatcher, isPublicAddress, lookupPublic, notPublic } from './addresses.ts';
import { OutboundError } from './failure.ts';
import type { ClientOptions } from './options.ts';

function proxySettings(env: NonNullable<ClientOptions['env']>) {
  const read = (name: string) => (env[name.toLowerCase()] || env[name] || '').trim();
  const proxy = (name: string) => {
    const value = read(name);
    const url = value.includes('://') ? value : `http://${value}`;
    if (value === '' || /^(?:https?|socks5?):$/.test(URL.parse(url)?.protocol ?? '')) {
      return value && url;
    }
    throw new OutboundError('request', `${name} is not a URL like http://proxy.example:8080.`);
  };
  const bypass = read('NO_PROXY');
  return {
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    // A proxy's loopback is not ours.
    noProxy: bypass === '*' ? bypass : `${bypass},localhost,127.0.0.1,[::1]`,
  };
}

/** The connections of one client: its proxy and its address rules. */
export function openNetwork({ env = process.env, publicOnly, allowHosts = [] }: ClientOptions) {
  const allowed = publicOnly ? hostMatcher(allowHosts) : () => true;
  const proxies = proxySettings(env);
  const anywhere = buildConnector({});
  const guarded = buildConnector({ lookup: lookupPublic });
  const dispatcher = new EnvHttpProxyAgent({
    ...proxies,
    // Many proxies refuse CONNECT to port 80.
    proxyTunnel: false,
    // The request's own deadline governs.
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: (target, done) => (allowed(target) ? anywhere : guarded)(target, done),
  });

  /** Checks what no socket of ours will look up: a literal address, or a name sent to a proxy. */
  async function checkHost(url: URL) {
    const host = bareHost(url.hostname);
    if (isIP(host)) {
      if (!isPublicAddress(host)) throw notPublic(host);
    } else if (proxies.httpProxy || proxies.httpsProxy) {
      if (!host.includes('.') || /\.(?:localhost|local|internal)$/.test(host))
        throw notPublic(host);
      const error = await new Promise((resolve) => lookupPublic(host, { all: true }, resolve));
      // Any other failure passes: on many networks only the proxy can resolve public names.
      if (error instanceof OutboundError) throw error;
    }
  }

  return {
    async send(url: URL, init: RequestInit & { signal: AbortSignal }) {
      if (!allowed(url)) await untilAborted(checkHost(url), init.signal);
      return fetch(url, { ...init, dispatcher, redirect: 'manual' });
    },
    close: () => dispatcher.destroy(),
  };
}
