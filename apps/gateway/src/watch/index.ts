import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@plugdeck/core';
import {
  type PluginSetup,
  type Secrets,
  pluginSettings,
  readConfigFile,
} from '@plugdeck/core/host';
import { type Config, loadConfig } from '../config.ts';
import { type Gateway, type GatewayFlags, openGateway } from '../gateway.ts';
import { selectPlugins } from '../selection.ts';
import { LocalPlugins } from './local-plugins.ts';
import { swapPlugins } from './swap.ts';
import { WatchedFiles } from './watched-files.ts';

const SETTLE_MS = 200;

/** The keys whose changes apply at once. Keys and profiles are followed even without `--watch`. */
const LIVE = new Set([
  '$schema',
  'plugins',
  'mcpServers',
  'toolSearch',
  'resultCharacters',
  'auth',
  'profiles',
]);

async function changedPlugins(
  gateway: Gateway,
  config: Config,
  flags: GatewayFlags,
  local: LocalPlugins,
) {
  const selected = selectPlugins(config, gateway.file.folder, flags.plugins);
  const setups = new Map<string, PluginSetup | undefined>();
  for (const key of gateway.plugins.keys())
    if (!selected.some((one) => one.key === key)) setups.set(key, undefined);
  for (const { key, entry, named, folder } of selected) {
    if (gateway.failures.has(key) && !named) continue;
    const setup = {
      key,
      named,
      ...pluginSettings(key, entry),
      plugin: await local.current(key, folder),
    };
    const old = gateway.plugins.get(key)?.setup;
    if (old?.plugin !== setup.plugin || !isDeepStrictEqual(old, setup)) setups.set(key, setup);
  }
  return setups;
}

async function reload(gateway: Gateway, flags: GatewayFlags, local: LocalPlugins) {
  const { kernel, file } = gateway;
  const named = file.exists ? file.path : flags.config;
  const { config, file: now } = await loadConfig(named, kernel.secrets, flags.plugins);
  const setups = await changedPlugins(gateway, config, flags, local);
  if (setups.size > 0) await swapPlugins(gateway, setups);
  for (const key of setups.keys()) gateway.failures.delete(key);
  await gateway.setContext(config);
  await gateway.upstreams.apply(config.mcpServers);
  file.exists = now.exists;
  kernel.log.info('Reloaded', { plugins: [...setups.keys()] });

  const [running, written]: Record<string, unknown>[] = [gateway.config, config];
  const stuck = Object.keys({ ...running, ...written }).filter(
    (key) => !LIVE.has(key) && !isDeepStrictEqual(running?.[key], written?.[key]),
  );
  if (stuck.length > 0)
    kernel.log.warn(`Restart Plugdeck to apply the change to "${stuck.join('", "')}".`);
}

/** Opens the gateway, and from then on applies each change to the config and to local plugins. */
export async function openWatched(flags: GatewayFlags, secrets: Secrets): Promise<Gateway> {
  const opened = Promise.withResolvers<void>();
  let reloading = opened.promise;
  const onChange = () => void (reloading = reloading.then(reloadIfChanged));
  const local = new LocalPlugins(onChange);
  const config = new WatchedFiles(onChange);
  config.add(readConfigFile(flags.config).path);
  const changed = () => [config.changed(), local.changed()].includes(true);

  async function reloadIfChanged() {
    if (!changed()) return;
    // An editor or a compiler may be half way through: wait until the files stand still.
    do await delay(SETTLE_MS, undefined, { ref: false });
    while (changed());
    try {
      if (statSync(gateway.file.path, { throwIfNoEntry: false })?.size === 0) return;
      await reload(gateway, flags, local);
    } catch (error) {
      gateway.kernel.log.error(`${messageOf(error)} The last good config stays in use.`);
    }
  }

  const gateway = await openGateway(flags, secrets, {
    importer: (key, folder) => local.current(key, folder),
  });
  opened.resolve();
  return gateway;
}
