import type { Deck, ResourceDefinition } from '@plugdeck/core';

const SECTION_CHARACTERS = 9000;
const SUMMARY_CHARACTERS = 200;

type Row = [usage: string, description: string | undefined];

const signature = (name: string, names: string[], required: readonly string[] = []) =>
  `${name}(${names.map((key) => (required.includes(key) ? key : `${key}?`)).join(', ')})`;

function summary(description: string) {
  const line = description.trim().replace(/\s+/g, ' ');
  return line.length > SUMMARY_CHARACTERS ? `${line.slice(0, SUMMARY_CHARACTERS)}…` : line;
}

function section(title: string, method: string, rows: Row[]): string[] {
  if (rows.length === 0) return [];
  let body = '';
  for (const [index, [usage, description]] of rows.entries()) {
    const line = `\n- \`${usage}\`${description ? `: ${summary(description)}` : ''}`;
    if (body.length + line.length > SECTION_CHARACTERS) {
      body += `\n- …and ${rows.length - index} more: ask for \`${method}\`.`;
      break;
    }
    body += line;
  }
  return [`## ${title}\n${body}`];
}

/** A guide to what the caller can see, and to nothing else. */
export const usage = (deck: Deck): ResourceDefinition => ({
  uri: 'help://usage',
  name: 'usage',
  title: 'Usage guide',
  description: 'The tools, resources and prompts that you can use here.',
  mimeType: 'text/markdown',
  load(_variables, { caller }) {
    const { name, version } = deck.facts(caller);
    const listing = deck.listing(caller);
    const tools = listing.tools.map(({ name, description, inputSchema }): Row => {
      const names = Object.keys(inputSchema.properties ?? {});
      return [signature(name, names, inputSchema.required), description];
    });
    const prompts = listing.prompts.map(({ name, description, arguments: args = [] }): Row => {
      const names = (list: typeof args) => list.map((arg) => arg.name);
      return [signature(name, names(args), names(args.filter((arg) => arg.required))), description];
    });
    const resources = listing.resources.map((item): Row => [item.uri, item.description]);
    const templates = listing.resourceTemplates.map((item): Row => [
      item.uriTemplate,
      item.description,
    ]);
    return [
      `# ${name} ${version}`,
      'An argument marked `?` is optional.',
      ...section('Tools', 'tools/list', tools),
      ...section('Resources', 'resources/list', resources),
      ...section('Resource templates', 'resources/templates/list', templates),
      ...section('Prompts', 'prompts/list', prompts),
    ].join('\n\n');
  },
});
