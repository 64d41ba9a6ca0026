import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { inRepository } from '../launch.ts';
import { type Workspace, publicPackages, repository } from '../release/workspaces.ts';
import {
  type PluginPackage,
  SERVER_VARIABLES,
  type Variable,
  gatewayVariables,
  variablesOf,
} from './plugins.ts';

const SCHEMA = 'https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json';
const LONGEST_DESCRIPTION = 100;

const shortName = ({ folder }: Workspace) => posix.basename(folder).replace(/^tool-/, '');

function registryName(workspace: Workspace) {
  const suffix = shortName(workspace) === 'gateway' ? '' : `-${shortName(workspace)}`;
  return `io.github.${repository().owner}/plugdeck${suffix}`;
}

function packageJson(workspace: Workspace) {
  const { folder, manifest } = workspace;
  const { url } = repository();
  const { name, version, description, keywords = [], ...rest } = manifest;
  const generated = {
    keywords: [...new Set(['mcp', 'modelcontextprotocol', 'plugdeck', ...keywords])],
    homepage: `${url}/tree/main/${folder}#readme`,
    bugs: `${url}/issues`,
    repository: { type: 'git', url: `git+${url}.git`, directory: folder },
    mcpName: manifest.bin && registryName(workspace),
  };
  // Twice, so that these keys stand near the top and still beat the old values.
  return {
    ...Object.assign({ name, version, description, ...generated }, rest, generated),
    scripts: { ...manifest.scripts, prepublishOnly: 'node ../../scripts/release/guard.ts' },
    publishConfig: { access: 'public' },
  };
}

function serverJson(workspace: Workspace, variables: Variable[]) {
  const { name, version, description: whole } = workspace.manifest;
  const description = [whole, ...whole.split(/(?<=\.) |: /, 1)].find(
    ({ length }) => length <= LONGEST_DESCRIPTION,
  );
  if (!description) {
    throw new Error(
      `${name}: the registry needs a description, or its first sentence, of at most 100 characters.`,
    );
  }
  const environmentVariables = variables.map(({ secret = false, ...variable }) => ({
    ...variable,
    isSecret: secret,
  }));
  return {
    $schema: SCHEMA,
    name: registryName(workspace),
    title: `Plugdeck ${shortName(workspace)}`,
    description,
    version,
    repository: { url: repository().url, source: 'github', subfolder: workspace.folder },
    packages: [
      {
        registryType: 'npm',
        identifier: name,
        version,
        transport: { type: 'stdio' },
        environmentVariables,
      },
    ],
  };
}

/** Each public package's licence, the derived fields of its `package.json`, and its `server.json`. */
export function packagingFiles(plugins: PluginPackage[]): [path: string, text: string][] {
  const json = (value: object) => JSON.stringify(value, null, 2);
  return publicPackages().flatMap((workspace) => {
    const { folder, manifest } = workspace;
    const { plugin } = plugins.find((one) => one.folder === folder) ?? {};
    const variables = plugin
      ? [...variablesOf(plugin), ...SERVER_VARIABLES]
      : gatewayVariables(plugins);
    return Object.entries({
      [`${folder}/LICENSE`]: readFileSync(inRepository('LICENSE'), 'utf8'),
      [`${folder}/package.json`]: json(packageJson(workspace)),
      ...(manifest.bin && { [`${folder}/server.json`]: json(serverJson(workspace, variables)) }),
    });
  });
}
