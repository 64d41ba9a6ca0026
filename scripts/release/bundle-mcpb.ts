// Packs the built gateway as a desktop bundle, plugdeck.mcpb.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Variable, pluginPackages, variablesOf } from '../generate/plugins.ts';
import { inRepository } from '../launch.ts';
import { QUIETLY, installTools, sh, tool } from './shell.ts';
import { manifestIn, repository } from './workspaces.ts';

const { version, description, dependencies, engines } = manifestIn('apps/gateway');
const { owner, url } = repository();
const plugins = await pluginPackages();

// A field without a default reaches the server as the literal text `${user_config.NAME}`.
const field = ({ name, description: help, secret = false }: Variable) => ({
  type: 'string',
  title: name,
  description: help,
  sensitive: secret,
  default: '',
});

const fields = {
  PLUGDECK_CONFIG: {
    type: 'file',
    title: 'Config file',
    description:
      'A plugdeck.json for all other settings. With one, the database fields count only if it has "db": {}.',
    default: '',
  },
  ...Object.fromEntries(
    plugins.flatMap(({ plugin }) => variablesOf(plugin)).map((one) => [one.name, field(one)]),
  ),
};

const manifest = {
  manifest_version: '0.3',
  name: 'plugdeck',
  display_name: 'Plugdeck',
  version,
  description,
  author: { name: owner, url: `https://github.com/${owner}` },
  repository: { type: 'git', url },
  license: 'MIT',
  server: {
    type: 'node',
    entry_point: 'start.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/start.js'],
      env: Object.fromEntries(Object.keys(fields).map((name) => [name, `\${user_config.${name}}`])),
    },
  },
  tools_generated: true,
  prompts_generated: true,
  compatibility: { runtimes: { node: engines.node } },
  user_config: fields,
};

const folder = mkdtempSync(join(tmpdir(), 'plugdeck-mcpb-'));
try {
  const write = (name: string, value: object) =>
    writeFileSync(join(folder, name), JSON.stringify(value, null, 2));
  write('manifest.json', manifest);
  write('package.json', { name: 'plugdeck', version, private: true, type: 'module', dependencies });
  cpSync(inRepository('scripts/release/mcpb'), folder, { recursive: true });
  cpSync(inRepository('apps/gateway/dist'), join(folder, 'dist'), { recursive: true });
  cpSync(inRepository('LICENSE'), join(folder, 'LICENSE'));
  await Promise.all([installTools(), sh(`npm install ${QUIETLY} --no-package-lock`, folder)]);
  await sh(`${tool('mcpb')} validate manifest.json`, folder);
  await sh(`${tool('mcpb')} pack . "${inRepository('plugdeck.mcpb')}"`, folder);
  console.log(inRepository('plugdeck.mcpb'));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
