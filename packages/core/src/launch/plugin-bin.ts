import * as z from 'zod';
import { Kernel } from '../kernel/kernel.ts';
import { loadPlugin } from '../kernel/plugins.ts';
import { StartupError } from '../kernel/startup-error.ts';
import type { Plugin } from '../plugin/deck.ts';
import { nearest } from '../plugin/nearest.ts';
import { Binding } from '../protocol/binding.ts';
import { DiskStorage } from '../storage/disk.ts';
import { isRecord } from '../validation/json-schema.ts';
import { type ConfigFile, readConfigFile } from './config-file.ts';
import { checkConfig, configShape, pluginSettings } from './config.ts';
import { type ServingFlags, addServingFlags, configFlag, httpOptions } from './flags.ts';
import { main, untilStopped } from './main.ts';
import { createProgram } from './program.ts';
import { serve } from './serve.ts';
import { expandVariables } from './variables.ts';

/** What a bin takes from its `package.json`. */
export interface Manifest {
  name: string;
  version: string;
  description?: string;
  bin?: Record<string, string> | string;
}

// The file may be the gateway's, so its other keys are passed over. But settings that are meant for
// this plugin and sit in the wrong place must not be.
function ownPart({ data, path }: ConfigFile, plugin: Plugin, manifest: Manifest) {
  const plugins = isRecord(data.plugins) ? data.plugins : {};
  const entry = plugins[plugin.name] ?? plugins[manifest.name];
  const settings = plugin.config instanceof z.ZodObject ? Object.keys(plugin.config.shape) : [];
  const misplaced =
    Object.keys(data).find(
      (key) => !(key in configShape) && nearest(key, [...settings, 'plugins', plugin.name]),
    ) ??
    (entry === undefined && Object.keys(plugins).find((key) => nearest(key, [plugin.name])));
  if (misplaced) {
    throw new StartupError(
      `${path}: "${misplaced}" is not read. Settings go under "plugins" → "${plugin.name}".`,
    );
  }
  return { plugins: { [plugin.name]: entry ?? {} }, http: data.http, limits: data.limits };
}

/** Reads the flags and the config, and serves one plugin until it is stopped. */
export function runPluginBin(
  load: () => Promise<{ default: Plugin }>,
  manifest: Manifest,
): Promise<void> {
  const name = Object.keys(isRecord(manifest.bin) ? manifest.bin : {})[0] ?? manifest.name;
  return main(name, (secrets) =>
    addServingFlags(createProgram(name, manifest.version, manifest.description))
      .addOption(configFlag())
      .action(async (flags: ServingFlags) => {
        const { default: plugin } = await load();
        const file = readConfigFile(flags.config);
        const data = expandVariables(ownPart(file, plugin, manifest), process.env, secrets);
        const { plugins, http, limits } = await checkConfig(z.object(configShape), data, file);
        const kernel = new Kernel({
          name,
          version: manifest.version,
          limits,
          folder: file.folder,
          secrets,
        });
        await loadPlugin(kernel, { plugin, ...pluginSettings(plugin.name, plugins[plugin.name]) });
        const storage = new DiskStorage(`${name} ${file.path}`);
        const serving = await serve(new Binding(kernel, { storage }), httpOptions(flags, http));
        if (serving.http) process.stderr.write(`${name} is serving ${serving.http.url}\n`);
        await untilStopped(kernel, serving);
      })
      .parseAsync(),
  );
}
