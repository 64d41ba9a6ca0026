import type { Plugin } from '@plugdeck/core';
import { inRepository } from '../launch.ts';
import { type Workspace, publicPackages } from '../release/workspaces.ts';

/** A plugin's package, with its built plugin. */
export interface PluginPackage extends Workspace {
  plugin: Plugin;
}

/** An environment variable that a server reads. */
export interface Variable {
  name: string;
  description: string;
  secret?: boolean;
}

/** Every plugin's package. */
export function pluginPackages(): Promise<PluginPackage[]> {
  return Promise.all(
    publicPackages()
      .filter(({ folder, manifest }) => manifest.bin && folder.startsWith('packages/'))
      .map(async (one) => ({ ...one, plugin: (await import(one.manifest.name)).default })),
  );
}

/** The variables that a plugin declares. */
export const variablesOf = ({ variables = {} }: Plugin): Variable[] =>
  Object.entries(variables).map(([name, { description, secret }]) => ({
    name,
    description: description.replace(/\.?$/, '.'),
    secret,
  }));

/** The variables that every server reads over stdio. */
export const SERVER_VARIABLES: Variable[] = [
  {
    name: 'PLUGDECK_CONFIG',
    description: "The config file. Default: plugdeck.json in the user's config folder.",
  },
  { name: 'MCP_DEBUG', description: 'true logs each request and answer to stderr.' },
];

/** The variables of the gateway and all its built-ins. */
export const gatewayVariables = (plugins: PluginPackage[]): Variable[] => [
  ...SERVER_VARIABLES,
  ...plugins.flatMap(({ plugin }) =>
    variablesOf(plugin).map((variable) =>
      plugin.name === 'db'
        ? {
            ...variable,
            description: `${variable.description} Read only if the config has "db": {}.`,
          }
        : variable,
    ),
  ),
];

const NOWHERE = 'http://127.0.0.1:9';

/** Settings under which a plugin lists every tool that it has. Listing contacts nothing. */
export const SHOW_ALL: Record<string, object> = {
  db: { sources: { shop: { url: 'postgres://127.0.0.1:9/shop', write: true } } },
  search: { folders: [inRepository('docs')], providers: [{ type: 'searxng', url: NOWHERE }] },
  dify: { url: NOWHERE, apiKey: 'app-example' },
};
