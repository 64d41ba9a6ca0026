import type { Finding } from '@plugdeck/core';
import type { Registrations } from './registrations.ts';

/** How a server is doing, for `plugdeck doctor` and the console. */
export function findingsOf({ entries: { upstream }, tools, notes }: Registrations): Finding[] {
  const { state, connection, lastError, lists } = upstream;
  const tail = upstream.stderr.text;
  const stderr = tail && `\nThe end of its stderr:\n${tail}`;
  if (state === 'starting') return [{ ok: false, message: `It has not answered yet.${stderr}` }];
  if (!connection) {
    const fix = lastError?.details.fix;
    const message = `It ${lastError?.message ?? 'was stopped'}.${stderr}`;
    return [
      { ok: false, message, fix: fix ?? `Check "mcpServers.${upstream.name}" in the config.` },
    ];
  }
  const earlier = lastError ? ` Earlier, it ${lastError.message}.${stderr}` : '';
  return [
    {
      ok: true,
      message: `Ready, with ${tools.length} tools, on protocol ${connection.revision}.${earlier}`,
    },
    ...lists.warnings.map((message) => ({ ok: false, message })),
    ...notes,
  ];
}
