import * as z from 'zod';
import { Kernel, type KernelOptions } from '../kernel/kernel.js';
import { limitsSchema } from '../kernel/limits.js';
import { type PluginSetup, loadPlugins } from '../kernel/plugins.js';
import { StartupError } from '../kernel/startup-error.js';
import type { Plugin } from '../plugin/deck.js';
import { Binding } from '../protocol/binding.js';
import { type HttpOptions, httpSchema } from '../transport/http/settings.js';
import { Validator, describeIssues } from '../validation/validator.js';
import { closeOnSignal } from './main.js';
import { serve } from './serve.js';
import { reserveStdout } from './stdout.js';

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
  const serving = await serve(new Binding(kernel), http).catch(async (error: unknown) => {
    await kernel.close();
    throw error;
  });
  void closeOnSignal(serving);
  return { url: serving.http?.url, close: () => serving.close() };
}
