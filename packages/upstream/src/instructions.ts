import type { Caller } from '@plugdeck/core';
import type { Kernel } from '@plugdeck/core/host';
import { keyOf } from './linked-resources.ts';
import { namesFor } from './names.ts';
import type { Registrations } from './registrations.ts';

const LONGEST = 4000;

type Catalog = Kernel['catalog'];

function sectionOf({ instructions, upstream }: Registrations, all: Catalog, view: Catalog) {
  if (!instructions) return [];
  const { name, settings } = upstream;
  const own = (catalog: Catalog) =>
    catalog.entries.filter(({ owner }) => owner.key === keyOf(name));
  const [seen, tools] = [own(view), own(all).filter(({ kind }) => kind === 'tool')];
  // Instructions may name any of the server's tools, and a hidden tool's name must not leak.
  if (tools.some((tool) => !view.tools.has(tool.name))) return [];
  if (tools.length === 0 && !seen.some((entry) => view.lists(entry))) return [];
  const [example] = namesFor(name, settings.prefix, 'NAME');
  const naming = settings.prefix === '' ? '' : ` Its tool or prompt NAME is ${example} here.`;
  const text =
    instructions.length > LONGEST
      ? `${instructions.slice(0, LONGEST).replace(/\p{Cs}$/u, '')}… [cut short]`
      : instructions;
  return `From the server "${name}", about that server alone.${naming}\n\n${text}`;
}

/** The servers' instructions, as one text for a caller. */
export function instructionsOf(
  { catalog }: Kernel,
  servers: Iterable<Registrations>,
  caller: Caller,
) {
  const view = catalog.visibleTo(caller);
  return [...servers]
    .flatMap((server) => sectionOf(server, catalog.of(caller), view))
    .join('\n\n---\n\n');
}
