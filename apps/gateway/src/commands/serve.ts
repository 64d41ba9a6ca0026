import {
  ANONYMOUS,
  type Secrets,
  type ServingFlags,
  httpOptions,
  untilStopped,
} from '@plugdeck/core/host';
import { serveGuarded } from '../access/serve.ts';
import { type Gateway, type GatewayFlags, openGateway } from '../gateway.ts';
import { FIRST_LIST_MS } from '@plugdeck/upstream';

/** The flags of `plugdeck serve`. */
export interface ServeFlags extends GatewayFlags, ServingFlags {
  profile?: string;
  watch?: boolean;
}

/** Serves until stdin ends or a signal comes. */
export async function serveCommand(flags: ServeFlags, secrets: Secrets): Promise<void> {
  const open = flags.watch ? (await import('../watch/index.ts')).openWatched : openGateway;
  const gateway = await open(flags, secrets);
  const { kernel, config } = gateway;
  const http = httpOptions(flags, config.http);
  const filled = kernel.registry.holdWhile('filling', gateway.upstreams.started(FIRST_LIST_MS));
  const serving = await serveGuarded(gateway, http, flags.profile);
  const url = serving.http?.url;
  if (url) void filled.then(() => announce(gateway, url));
  else if (process.stdin.isTTY) {
    process.stderr.write('Waiting for an MCP client on stdin. To look around: plugdeck --help\n');
  }
  await untilStopped(kernel, serving);
}

// A person at a terminal, or behind `npm start`, gets the next steps; a log collector gets JSON.
function announce({ kernel, file, config }: Gateway, url: string) {
  const { tools, prompts } = kernel.listing(ANONYMOUS);
  if (!process.stderr.isTTY && kernel.env.npm_lifecycle_event !== 'start') {
    return kernel.log.info('Serving', { url, tools: tools.length, prompts: prompts.length });
  }
  const page = config.console ? `\n  Open the console   ${new URL('/', url).href}` : '';
  process.stderr.write(`
Plugdeck is serving ${tools.length} tools and ${prompts.length} prompts at ${url}
${page}
  Connect a client   claude mcp add --transport http plugdeck ${url}
  Try a tool         npx plugdeck call calculate "expression=2^100"
  Configure          ${file.path}${file.exists ? '' : ' (not made yet)'}

Ctrl+C stops it.
`);
}
