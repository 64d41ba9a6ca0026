import { type Secrets, isRecord, listMembers } from '@plugdeck/core/host';
import { type RequestFlags, atTerminal, print } from './terminal.ts';

const signature = (name: string, parameters: { name: string; required?: boolean }[]) =>
  `${name}(${parameters.map((one) => (one.required ? one.name : `${one.name}?`)).join(', ')})`;

function section(title: string, rows: [head: string, description?: string][]) {
  const lines = rows.map(([head, description]) => {
    const summary = description?.trim().split(/(?<=\.)\s+(?=[A-Z])|\n/, 1)[0];
    return summary ? `  ${head}\n      ${summary}` : `  ${head}`;
  });
  return rows.length === 0 ? [] : [[title, ...lines].join('\n')];
}

/** Prints what a client would be offered. */
export function listCommand(flags: RequestFlags, secrets: Secrets): Promise<void> {
  return atTerminal(flags, secrets, async (kernel, context) => {
    await kernel.registry.filledFor(context.caller);
    const { tools, prompts, resourceTemplates, ...listing } = kernel.listing(context.caller);
    const resources = [...listing.resources, ...(await listMembers(kernel, context))];
    if (flags.json)
      return print(JSON.stringify({ tools, resources, resourceTemplates, prompts }, null, 2));

    const sections = [
      section(
        'Tools',
        tools.map(({ name, description, inputSchema: { properties, required } }) => {
          const names = Object.keys(isRecord(properties) ? properties : {});
          const parameters = names.map((key) => ({ name: key, required: required?.includes(key) }));
          return [signature(name, parameters), description];
        }),
      ),
      section(
        'Resources',
        resources.map(({ uri, description }) => [uri, description]),
      ),
      section(
        'Resource templates',
        resourceTemplates.map((one) => [one.uriTemplate, one.description]),
      ),
      section(
        'Prompts',
        prompts.map((one) => [signature(one.name, one.arguments ?? []), one.description]),
      ),
    ].flat();
    print(sections.join('\n\n') || 'Nothing is served. Check "plugins" in the config.');
  });
}
