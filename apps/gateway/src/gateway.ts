import { messageOf } from '@plugdeck/core';
import {
  type ConfigFile,
  Kernel,
  type Secrets,
  loadPlugin,
  pluginSettings,
} from '@plugdeck/core/host';
import manifest from '../package.json' with { type: 'json' };
import { type Config, loadConfig } from './config.js';
import { importPlugin } from './import-plugin.js';
import { wantsTraces } from './observe/start.js';
import { selectPlugins } from './selection.js';
import { Upstreams } from './upstream/index.js';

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
  /** Why a default built-in is not there, by its key. */
  failures: Map<string, string>;
  /** The servers of `mcpServers`. They may still be starting. */
  upstreams: Upstreams;
}

/** Reads the config and loads its plugins. Then it starts the upstreams, without waiting for them. */
export async function openGateway(
  flags: GatewayFlags,
  secrets: Secrets,
  needsUpstreams = (_kernel: Kernel) => true,
): Promise<Gateway> {
  const { file, config } = await loadConfig(flags.config, secrets, flags.plugins);
  const { version } = manifest;
  const kernel = new Kernel({
    name: 'plugdeck',
    version,
    limits: config.limits,
    folder: file.folder,
    secrets,
    log: { level: config.log.level },
  });
  kernel.traced = wantsTraces(kernel.env);
  const failures = new Map<string, string>();

  for (const { key, entry, named, folder } of selectPlugins(config, file.folder, flags.plugins)) {
    try {
      const plugin = await importPlugin(key, folder);
      await loadPlugin(kernel, { plugin, key, named, ...pluginSettings(key, entry) });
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
  const upstreams = new Upstreams(kernel, file);
  if (needsUpstreams(kernel)) await upstreams.apply(config.mcpServers);
  return { kernel, config, file, failures, upstreams };
}
