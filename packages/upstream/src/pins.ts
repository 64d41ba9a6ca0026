import { isSpecType } from '@modelcontextprotocol/server';
import { type Finding, messageOf } from '@plugdeck/core';
import { StartupError } from '@plugdeck/core/host';
import type { Approved } from './lock.ts';
import type { Registrations } from './registrations.ts';
import { request } from './requests.ts';
import { isIncluded } from './skills.ts';
import type { Upstream } from './upstream.ts';
import { pinOf } from './views.ts';

async function readView(upstream: Upstream, uri: string) {
  const result = await upstream.use((connection) => request(connection, 'resources/read', { uri }));
  if (!isSpecType.ReadResourceResult(result)) throw new Error('It is not valid MCP');
  return result.contents;
}

const unreadable = (upstream: Upstream, uri: string, error: unknown) =>
  upstream.redact(`The view ${uri} of "${upstream.name}" cannot be read: ${messageOf(error)}`);

const EXCLUDE = 'Mend the server, or add that address to its "exclude".';

/** All that a lock holds of a server, as it is now. */
export async function pinsOf(registrations: Registrations): Promise<Approved> {
  const { upstream, tools, prompts, entries } = registrations;
  const views = [];
  for (const view of entries.views.all.values()) {
    const contents = await readView(upstream, view.uri).catch((error: unknown) => {
      throw new StartupError(`${unreadable(upstream, view.uri, error)}\n${EXCLUDE}`);
    });
    views.push(pinOf(view, contents));
  }
  const skills = entries.skills.listed.filter((skill) => isIncluded(skill, entries.filter));
  return { instructions: upstream.instructions, tools, prompts, views, skills };
}

/** Names the views that cannot be read, or that the lock withholds. Only a read can tell. */
export async function checkViews({ upstream, entries }: Registrations): Promise<Finding[]> {
  const check = async (uri: string): Promise<Finding[]> => {
    try {
      if (entries.views.allows(uri, await readView(upstream, uri))) return [];
      const message = `Withheld, as new or changed since the lock: the view ${uri}.`;
      return [
        { ok: false, message, fix: 'Read "plugdeck lock --check", then run "plugdeck lock".' },
      ];
    } catch (error) {
      return [{ ok: false, message: unreadable(upstream, uri, error), fix: EXCLUDE }];
    }
  };
  return (await Promise.all(entries.views.all.keys().map(check))).flat();
}
