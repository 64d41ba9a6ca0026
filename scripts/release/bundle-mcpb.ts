// npm run bundle:mcpb [-- platform …]. Packs the built gateway as desktop bundles, each with its own
// Node: the one inside a desktop app may be old, and cannot start child processes.
import { cpSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Variable, pluginPackages, variablesOf } from '../generate/plugins.ts';
import { inRepository } from '../launch.ts';
import { addNode } from './node-release.ts';
import { QUIETLY, installTools, sh, tool } from './shell.ts';
import { manifestIn, repository } from './workspaces.ts';

const PLATFORMS = ['darwin-arm64', 'darwin-x64', 'win32-x64', 'win32-arm64', 'linux-x64'];

const { version, description, optionalDependencies } = manifestIn('apps/gateway');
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

const manifestFor = (os: string) => ({
  manifest_version: '0.3',
  name: 'plugdeck',
  display_name: 'Plugdeck',
  version,
  description,
  author: { name: owner, url: `https://github.com/${owner}` },
  repository: { type: 'git', url },
  license: 'MIT',
  server: {
    type: 'binary',
    entry_point: os === 'win32' ? 'node.exe' : 'start.sh',
    mcp_config: {
      ...(os === 'win32'
        ? { command: '${__dirname}/node.exe', args: ['${__dirname}/start.js'] }
        : { command: '/bin/sh', args: ['${__dirname}/start.sh'] }),
      env: Object.fromEntries(Object.keys(fields).map((name) => [name, `\${user_config.${name}}`])),
    },
  },
  tools_generated: true,
  prompts_generated: true,
  compatibility: { platforms: [os] },
  user_config: fields,
});

await installTools();
for (const platform of process.argv.length > 2 ? process.argv.slice(2) : PLATFORMS) {
  const [os = '', cpu] = platform.split('-');
  using scratch = mkdtempDisposableSync(join(tmpdir(), 'plugdeck-mcpb-'));
  const folder = scratch.path;
  const write = (name: string, value: object) =>
    writeFileSync(join(folder, name), JSON.stringify(value, null, 2));
  write('manifest.json', manifestFor(os));
  write('package.json', { name: 'plugdeck', version, type: 'module', optionalDependencies });
  cpSync(inRepository('scripts/release/mcpb'), folder, { recursive: true });
  cpSync(inRepository('apps/gateway/dist'), join(folder, 'dist'), { recursive: true });
  cpSync(inRepository('LICENSE'), join(folder, 'LICENSE'));
  await addNode(platform, folder);
  await sh(`npm install ${QUIETLY} --no-package-lock --os=${os} --cpu=${cpu}`, folder);
  const bundle = inRepository(`plugdeck-${platform}.mcpb`);
  await sh(`${tool('mcpb')} validate manifest.json`, folder);
  await sh(`${tool('mcpb')} pack . "${bundle}"`, folder);
  console.log(bundle);
}
