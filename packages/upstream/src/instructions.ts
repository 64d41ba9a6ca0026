import type { Kernel } from '@plugdeck/core/host';
import { keyOf } from './linked-resources.ts';
import { namesFor } from './names.ts';
import type { Registrations } from './registrations.ts';

const LONGEST = 4000;

type Catalog = Kernel['catalog'];

function sectionOf({ instructions, entries }: Registrations, all: Catalog, view: Catalog) {
  if (!instructions) return [];
  const { name, settings } = entries.upstream;
  const own = (catalog: Catalog) =>
    catalog.entries.filter(({ owner }) => owner.key === keyOf(name));
  const [seen, tools] = [own(view), own(all).filter(({ kind }) => kind === 'tool')];
  // They may speak of any of its tools, and a hidden one must not be heard of.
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

/** The servers' instructions as one text for each caller, until any of them changes. */
export function instructionsOf(
  kernel: Kernel,
  servers: Registrations[],
): Kernel['instructionsFor'] {
  // The SDK asks each time that it builds a server, which is for every request in 2026-07-28.
  const texts = new WeakMap<Catalog, string>();
  return (caller) => {
    const { catalog } = kernel;
    const view = catalog.visibleTo(caller);
    const text =
      texts.get(view) ??
      servers
        .flatMap((registrations) => sectionOf(registrations, catalog, view))
        .join('\n\n---\n\n');
    texts.set(view, text);
    return text || undefined;
  };
}
