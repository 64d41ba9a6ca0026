import { Kernel, type KernelOptions } from '../kernel/kernel.js';
import { type PluginSetup, loadPlugins } from '../kernel/plugins.js';
import type { Plugin } from '../plugin/deck.js';
import { Binding } from '../protocol/binding.js';
import type { HttpOptions } from '../transport/http/settings.js';
import { untilStopped } from './main.js';
import { serve } from './serve.js';
import { reserveStdout } from './stdout.js';

/** Starts a server inside another program, which keeps the say over when the process exits. */
export async function start(
  options: KernelOptions,
  plugins: (Plugin | PluginSetup)[],
  http?: HttpOptions,
) {
  if (!http) reserveStdout();
  const kernel = new Kernel(options);
  await loadPlugins(kernel, plugins);
  const serving = await serve(new Binding(kernel), http).catch(async (error: unknown) => {
    await kernel.close();
    throw error;
  });
  void untilStopped(kernel, serving);
  return { url: serving.http?.url, close: () => serving.close() };
}
