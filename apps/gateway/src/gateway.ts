import { messageOf } from '@plugdeck/core';
import {
  type ConfigFile,
  Kernel,
  type LoadedPlugin,
  type PluginSetup,
  type Request,
  type Secrets,
  loadPlugin,
  pluginSettings,
} from '@plugdeck/core/host';
import manifest from '../package.json' with { type: 'json' };
import { reaches } from './access/callers.ts';
import { principalOf } from './access/identify.ts';
import { type Config, loadConfig } from './config.ts';
import { loadContext } from './context/index.ts';
import type { ContextSettings } from './context/settings.ts';
import { importPlugin } from './import-plugin.ts';
import { wantsTraces } from './observe/start.ts';
import { selectPlugins } from './selection.ts';
import { Upstreams } from '@plugdeck/upstream';

/** The flags that choose what the gateway holds. */
export interface GatewayFlags {
  config?: string;
  plugins?: string[];
}

/** The composed plugins, not yet served. */
export interface Gateway {
  kernel: Kernel;
  config: Config;
  file: ConfigFile;
  /** The loaded plugins, by key. */
  plugins: Map<string, { setup: PluginSetup; loaded: LoadedPlugin }>;
  /** Why a default built-in is not there, by its key. */
  failures: Map<string, string>;
  /** The servers of `mcpServers`. They may still be starting. */
  upstreams: Upstreams;
  setContext(settings: ContextSettings): Promise<void>;
}

/** What a command changes about the gateway that it opens. */
export interface Opening {
  /** The one request that it will make. If a plugin serves that, no upstream starts. */
  wanted?: Pick<Request, 'kind' | 'target'>;
  logLevel?: Config['log']['level'];
  importer?: typeof importPlugin;
}

/** Reads the config and loads its plugins. Then it starts the upstreams, without waiting for them. */
export async function openGateway(
  flags: GatewayFlags,
  secrets: Secrets,
  { wanted, logLevel, importer = importPlugin }: Opening = {},
): Promise<Gateway> {
  const { file, config } = await loadConfig(flags.config, secrets, flags.plugins);
  const { version } = manifest;
  const kernel = new Kernel({
    name: 'plugdeck',
    version,
    limits: config.limits,
    folder: file.folder,
    secrets,
    log: { level: logLevel ?? config.log.level },
    traced: wantsTraces(process.env),
  });
  const failures = new Map<string, string>();
  const plugins: Gateway['plugins'] = new Map();
  const setContext = await loadContext(kernel);
  // A handle would not outlive a command that makes one request.
  await setContext(wanted ? { ...config, resultCharacters: false } : config);

  for (const { key, entry, named, folder } of selectPlugins(config, file.folder, flags.plugins)) {
    try {
      const plugin = await importer(key, folder);
      const setup = { plugin, key, named, ...pluginSettings(key, entry) };
      plugins.set(key, { setup, loaded: await loadPlugin(kernel, setup) });
    } catch (error) {
      // A plugin that the user asked for may be a guard, so nothing is served without it.
      if (named) {
        await kernel.close();
        throw error;
      }
      failures.set(key, messageOf(error));
      kernel.log.error(`${messageOf(error)} The other plugins are served.`);
    }
  }
  const upstreams = new Upstreams(kernel, file, { principalOf, reaches });
  if (!wanted || !kernel.catalog.find(wanted.kind, wanted.target))
    await upstreams.apply(config.mcpServers);
  return { kernel, config, file, plugins, failures, upstreams, setContext };
}
