import { Secrets, createProgram } from '@plugdeck/core/host';
import { connect } from '@plugdeck/core/testing';
import { addCommands } from '../../apps/gateway/src/commands/index.ts';
import { configSchema } from '../../apps/gateway/src/config.ts';
import { settingsSchema } from '../config-schema.ts';
import { type PluginPackage, SHOW_ALL, variablesOf } from './plugins.ts';
import { code, prose, schemaTable, table } from './tables.ts';

const GENERATED =
  '<!-- Made from the code by `npm run generate`. Edit the code, not this page. -->';

const page = (title: string, ...parts: string[]) =>
  [`# ${title}`, GENERATED, ...parts].filter(Boolean).join('\n\n');
const section = (title: string, ...parts: string[]) =>
  parts.some(Boolean) ? [title, ...parts].filter(Boolean).join('\n\n') : '';

async function listingOf({ plugin }: PluginPackage, config = {}) {
  // As in the gateway by default, so that a plugin without its key lists nothing.
  const deck = await connect(plugin, { config, named: false });
  try {
    const { client } = deck;
    return {
      tools: (await client.listTools()).tools,
      prompts: (await client.listPrompts()).prompts,
      resources: (await client.listResources()).resources,
      templates: (await client.listResourceTemplates()).resourceTemplates,
    };
  } finally {
    await deck.close();
  }
}

async function pluginPage(one: PluginPackage) {
  const { plugin, manifest, folder } = one;
  const usual = await listingOf(one);
  const all = plugin.name in SHOW_ALL ? await listingOf(one, SHOW_ALL[plugin.name]) : usual;
  const more = all.tools.filter(({ name }) => !usual.tools.some((tool) => tool.name === name));
  const tools = [...usual.tools, ...more].map((tool) =>
    section(
      `### ${code(tool.name)}`,
      prose(tool.description),
      `${tool.annotations?.readOnlyHint ? 'It only reads.' : 'It may change something.'}${
        more.includes(tool)
          ? ' It is listed once it is configured, and shown here with example settings.'
          : ''
      }`,
      schemaTable('Argument', tool.inputSchema),
    ),
  );
  const resources = [...usual.resources, ...usual.templates].map((item) => [
    code('uri' in item ? item.uri : item.uriTemplate),
    prose(item.description),
  ]);
  const prompts = usual.prompts.map(({ name, description, arguments: taken = [] }) => [
    code(name),
    taken
      .map((argument) => code(argument.required ? argument.name : `${argument.name}?`))
      .join(', '),
    prose(description),
  ]);
  const variables = variablesOf(plugin).map(({ name, secret, description }) => [
    code(name),
    secret ? 'yes' : '',
    prose(description),
  ]);
  const settings = schemaTable('Key', settingsSchema(plugin));
  return page(
    plugin.name,
    `${prose(manifest.description)} Examples and limits: [${manifest.name}](../../${folder}/README.md).`,
    section('## Tools', ...tools),
    section('## Resources', table(['URI', 'Content'], resources)),
    section('## Prompts', table(['Prompt', 'Arguments', 'Purpose'], prompts)),
    section(
      '## Settings',
      settings && `Under ${code(`plugins.${plugin.name}`)} in the config.`,
      settings,
    ),
    section('## Environment variables', table(['Variable', 'Secret', 'Meaning'], variables)),
  );
}

function commandSections(parent: ReturnType<typeof createProgram>, path: string): string[] {
  return parent.commands.flatMap((command) => {
    const name = `${path} ${command.name()}`;
    const help = command.configureHelp({ helpWidth: 100 }).helpOption(false).helpInformation();
    return [`## ${name}\n\n\`\`\`text\n${help}\`\`\``, ...commandSections(command, name)];
  });
}

/** The pages of docs/reference. */
export async function referencePages(plugins: PluginPackage[]): Promise<[string, string][]> {
  const program = createProgram('plugdeck', '');
  addCommands(program, new Secrets());
  const index = [
    ['[Commands](commands.md)', 'Every command and flag of the gateway.'],
    ['[Config](config.md)', "Every key of the config, apart from the plugins' own."],
    ...plugins.map(({ plugin: { name }, manifest }) => [
      `[${name}](${name}.md)`,
      prose(manifest.description),
    ]),
  ];
  const pages: Record<string, string> = {
    README: page('Reference', table(['Page', 'Holds'], index)),
    commands: page('Commands', ...commandSections(program, 'plugdeck')),
    config: page(
      'Config',
      'The format and the place of the file are in [Configuration](../configuration.md). For completion in an editor, start it with:',
      '```json\n{ "$schema": "https://unpkg.com/@plugdeck/gateway/dist/config.schema.json" }\n```',
      'The same file is in the installed package, and in `apps/gateway/dist` after a build.',
      schemaTable('Key', settingsSchema({ config: configSchema })),
    ),
  };
  for (const one of plugins) pages[one.plugin.name] = await pluginPage(one);
  return Object.entries(pages).map(([name, text]) => [`docs/reference/${name}.md`, text]);
}
