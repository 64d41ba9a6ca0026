// Loaded on the first request: undici is slow to import.
import { isIP } from 'node:net';
import { EnvHttpProxyAgent, buildConnector, interceptors } from 'undici';
import { untilAborted } from './abort.ts';
import { bareHost, hostMatcher, isPublicAddress, lookupPublic, notPublic } from './addresses.ts';
import { dispatch } from './dispatch.ts';
import { OutboundError } from './failure.ts';
import type { Hop } from './hops.ts';
import { agentOptions } from './http-basics.ts';
import type { ClientOptions } from './options.ts';

// The Fetch standard's "bad ports": mail and other services that could read a request as commands.
const BAD_PORTS = new Set(
  `1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115
   117 119 123 135 137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563
   587 601 636 989 990 993 995 1719 1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667
   6668 6669 6679 6697 10080`.split(/\s+/),
);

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
      if (BAD_PORTS.has(url.port)) throw new Error('bad port');
      // Not `deflate`, which servers send in two formats.
      const headers = { 'accept-encoding': 'gzip, br', ...init.headers };
      const { origin, pathname, search } = url;
      const { method, body, signal } = init;
      return dispatch(
        dispatcher,
        { origin, path: pathname + search, method, headers, body },
        signal,
      );
    },
    close: () => agent.destroy(),
  };
}
