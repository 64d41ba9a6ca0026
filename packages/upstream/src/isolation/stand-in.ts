import { type Call, type RelayDefinition, ToolError } from '@plugdeck/core';
import type { Secrets } from '@plugdeck/core/host';
import { explain, linksOpened, sendAgain, wasAskedToOpen } from '../failures.ts';
import { namePrefix } from '../names.ts';
import type { ServerSettings } from '../settings.ts';
import type { Upstream } from '../upstream.ts';

async function connect(upstream: Upstream, call: Call, secrets: Secrets) {
  try {
    if (wasAskedToOpen(call)) await linksOpened(upstream, call);
    await upstream.connect();
    if (!upstream.connection) throw upstream.failure;
  } catch (error) {
    throw explain(upstream, error, call, secrets);
  }
}

/**
 * The tool that a caller has in place of a server's tools until those are known. It takes the calls
 * of any name with that server's prefix too, so that each gets the link or the reason.
 */
export function standIn(
  name: string,
  server: string,
  { prefix }: ServerSettings,
  upstream: Upstream | Error,
  secrets: Secrets,
): RelayDefinition {
  const start = namePrefix(server, prefix);
  return {
    tool: {
      name,
      description: `Connects the user to "${server}", which may need a sign-in. Its tools are listed after that.`,
      inputSchema: { type: 'object', properties: {} },
      annotations: { readOnlyHint: true },
    },
    effect: 'read',
    standIn: true,
    fallback: (target) => start !== '' && target.startsWith(start),
    async forward(_args, call, target) {
      if (upstream instanceof Error)
        throw new ToolError(`The server "${server}" cannot be used. ${upstream.message}`);
      await connect(upstream, call, secrets);
      const text = `Connected to "${server}". Its tools are listed now.`;
      if (target === name) return { content: [{ type: 'text', text }] };
      // Sent again, the request meets the real tool and its rules.
      if (wasAskedToOpen(call)) throw sendAgain(call);
      throw new ToolError(`${text} Nothing was run: call again.`);
    },
  };
}
