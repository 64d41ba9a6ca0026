import { setTimeout as delay } from 'node:timers/promises';
import { ToolError } from '@plugdeck/core';
import { type Kernel, type PluginSetup, loadPlugin } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';

// Calls wait this long for a swap, and a swap half as long for a plugin's `onClose`.
const PATIENCE_MS = 10_000;

const refuse = () => {
  throw new ToolError(
    "A plugin has not come back from a reload, so nothing was run. The server's log says more.",
  );
};

async function finished({ running }: Kernel) {
  const calls = [...running];
  while (calls.some((call) => running.has(call))) await delay(50);
}

async function replace({ kernel, plugins }: Gateway, setups: Map<string, PluginSetup | undefined>) {
  const leaving = [...setups.keys()].flatMap((key) => plugins.get(key)?.loaded ?? []);
  for (const key of setups.keys()) plugins.delete(key);
  // Running calls finish on the old plugin. If there are none, it closes first, to free its ports.
  const idle = kernel.running.size === 0;
  const unloaded = Promise.all(leaving.map((plugin) => plugin.unload(finished(kernel))));
  if (idle) await Promise.race([unloaded, delay(PATIENCE_MS / 2)]);
  for (const [key, setup] of setups) {
    if (setup) plugins.set(key, { setup, loaded: await loadPlugin(kernel, setup) });
  }
}

/**
 * Replaces plugins, or removes those without a setup: all of them, or none. Any plugin may be a
 * guard, so no call starts while one is missing.
 */
export async function swapPlugins(
  gateway: Gateway,
  setups: Map<string, PluginSetup | undefined>,
): Promise<void> {
  const { kernel, plugins } = gateway;
  const old = new Map([...setups.keys()].map((key) => [key, plugins.get(key)?.setup]));
  const wasWhole = !kernel.middleware.has(refuse);
  kernel.middleware.add(refuse);
  const swapped = replace(gateway, setups).then(
    () => void kernel.middleware.delete(refuse),
    async (error: unknown) => {
      await replace(gateway, old);
      if (wasWhole) kernel.middleware.delete(refuse);
      throw error;
    },
  );
  void kernel.registry.holdWhile('swapping', Promise.race([swapped, delay(PATIENCE_MS)]));
  await swapped;
}
