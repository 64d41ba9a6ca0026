// Loaded on the first request: undici is slow to import.
import { isIP } from 'node:net';
import { EnvHttpProxyAgent, buildConnector, fetch, interceptors } from 'undici';
import { untilAborted } from './abort.ts';
import { bareHost, hostMatcher, isPublicAddress, lookupPublic, notPublic } from './addresses.ts';
import { OutboundError } from './failure.ts';
import type { Hop } from './hops.ts';
import { agentOptions } from './http-basics.ts';
import type { ClientOptions } from './options.ts';

/** The connections of one client: its proxy and its address rules. */
export function openNetwork({ env = process.env, publicOnly, allowHosts = [] }: ClientOptions) {
  const allowed = publicOnly ? hostMatcher(allowHosts) : () => true;
  const options = agentOptions(env);
  const { allowH2 } = options;
  const anywhere = buildConnector({ allowH2 });
  const guarded = buildConnector({ allowH2, lookup: lookupPublic });
  const agent = new EnvHttpProxyAgent({
    ...options,
    connect: (target, done) => (allowed(target) ? anywhere : guarded)(target, done),
  });
  // `fetch` would decompress too, but it gives the start of a cut-off body as if it were whole.
  const dispatcher = agent.compose(interceptors.decompress({ skipErrorResponses: false }));

  /** Checks what no socket of ours will look up: a literal address, or a name sent to a proxy. */
  async function checkHost(url: URL) {
    const host = bareHost(url.hostname);
    if (isIP(host)) {
      if (!isPublicAddress(host)) throw notPublic(host);
    } else if (options.httpProxy || options.httpsProxy) {
      if (!host.includes('.') || /\.(?:localhost|local|internal)$/.test(host))
        throw notPublic(host);
      const error = await new Promise((resolve) => lookupPublic(host, { all: true }, resolve));
      // Any other failure passes: on many networks only the proxy can resolve public names.
      if (error instanceof OutboundError) throw error;
    }
  }

  return {
    async send(url: URL, init: Omit<Hop, 'url'> & { signal: AbortSignal }) {
      if (!allowed(url)) await untilAborted(checkHost(url), init.signal);
      // Not `deflate`, which servers send in two formats.
      const headers = { 'accept-encoding': 'gzip, br', ...init.headers };
      return fetch(url, { ...init, headers, dispatcher, redirect: 'manual' });
    },
    close: () => agent.destroy(),
  };
}
