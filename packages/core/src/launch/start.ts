import * as z from 'zod';
import { Kernel, type KernelOptions } from '../kernel/kernel.ts';
import { limitsSchema } from '../kernel/limits.ts';
import { type PluginSetup, loadPlugins } from '../kernel/plugins.ts';
import { StartupError } from '../kernel/startup-error.ts';
import type { Plugin } from '../plugin/deck.ts';
import { Binding } from '../protocol/binding.ts';
import { DiskStorage } from '../storage/disk.ts';
import { type HttpOptions, httpSchema } from '../transport/http/settings.ts';
import { Validator, describeIssues } from '../validation/validator.ts';
import { closeOnSignal } from './main.ts';
import { serve } from './serve.ts';
import { reserveStdout } from './stdout.ts';

const optionsSchema = z.looseObject({
  name: z.string(),
  version: z.string(),
  limits: limitsSchema.optional(),
  http: httpSchema.loose().optional(),
});

/** Starts a server inside another program. */
export async function start(
  given: KernelOptions & { http?: HttpOptions },
  plugins: (Plugin | PluginSetup)[],
) {
  const validator = new Validator<KernelOptions & { http?: HttpOptions }>(optionsSchema);
  const checked = await validator.readSettings(given);
  if (checked.issues) throw new StartupError(`createServer: ${describeIssues(checked.issues)}`);
  const { http, ...options } = checked.value;
  if (!http) reserveStdout();
  const kernel = new Kernel(options);
  await loadPlugins(kernel, plugins);
  const binding = new Binding(kernel, { storage: new DiskStorage(options.name) });
  const serving = await serve(binding, http).catch(async (error: unknown) => {
    await kernel.close();
    throw error;
  });
  void closeOnSignal(serving);
  return { url: serving.http?.url, close: () => serving.close() };
}
