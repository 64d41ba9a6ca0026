import * as z from 'zod';
import type { Owner } from '../catalog/entry.ts';
import { compileVariants } from '../catalog/per-source.ts';
import { compilePrompt } from '../catalog/prompt.ts';
import { compileRelay } from '../catalog/relay.ts';
import { compileResource } from '../catalog/resource.ts';
import { compileSkill } from '../catalog/skill.ts';
import { compileTool } from '../catalog/tool.ts';
import type { Deck, Plugin, Remove } from '../plugin/deck.ts';
import { isToolError, messageOf } from '../plugin/tool-error.ts';
import { isRecord } from '../validation/json-schema.ts';
import { Validator, describeIssues } from '../validation/validator.ts';
import { compileView } from '../views/view.ts';
import { type Check, runCheck } from './health.ts';
import type { Kernel, LoadedPlugin } from './kernel.ts';
import { StartupError } from './startup-error.ts';

/** A plugin with its settings. */
export interface PluginSetup {
  plugin: Plugin;
  config?: unknown;
  /** Goes before the names of its tools and prompts, with `_` between. */
  prefix?: string;
  /** Its key in the config, for start-up errors. Default: the plugin's name. */
  key?: string;
  /** Whether the user asked for it. Default true. */
  named?: boolean;
}

/** Recognises a plugin by its shape. */
export const isPlugin = (value: unknown): value is Plugin =>
  isRecord(value) && typeof value.name === 'string' && typeof value.register === 'function';

/** Adds to a set, and returns the way back out. */
function enter<Item>(set: Set<Item>, item: Item): Remove {
  set.add(item);
  return () => void set.delete(item);
}

async function readSettings({ plugin, config = {}, key = plugin.name }: PluginSetup) {
  const validator = new Validator<unknown>(plugin.config ?? z.strictObject({}));
  const checked = await validator.readSettings(config);
  if (checked.issues) throw new StartupError(describeIssues(checked.issues, ['plugins', key]));
  return plugin.config ? checked.value : undefined;
}

/** Registers a plugin with the kernel. If that fails, nothing of the plugin stays. */
export async function loadPlugin(kernel: Kernel, setup: PluginSetup): Promise<LoadedPlugin> {
  const { plugin, prefix, key = plugin.name, named = true } = setup;
  const owner: Owner = { plugin: plugin.name, key, prefix };
  const log = kernel.logFor(owner.plugin);
  const removals = new Set<Remove>();
  const closers = new Set<() => unknown>();
  const checks = new Set<Check>();
  let unloaded = false;

  const owned = (remove: Remove): Remove => {
    if (unloaded) remove();
    else removals.add(remove);
    return () => {
      if (removals.delete(remove)) remove();
    };
  };

  const deck: Deck = {
    addTool(definition) {
      const tool = compileVariants(compileTool, definition, owner);
      const added = [tool, compileView(tool)].map((one) => one && kernel.registry.add(one));
      return owned(() => added.forEach((remove) => remove?.()));
    },
    addResource: (resource) =>
      owned(kernel.registry.add(compileVariants(compileResource, resource, owner))),
    addPrompt: (prompt) => owned(kernel.registry.add(compilePrompt(prompt, owner))),
    addSkill(skill) {
      using added = new DisposableStack();
      for (const entry of compileSkill(skill, owner)) added.defer(kernel.registry.add(entry));
      const both = added.move();
      return owned(() => both.dispose());
    },
    addRelay: (relay) => owned(kernel.registry.add(compileRelay(relay, owner))),
    use: (middleware) => owned(enter(kernel.middleware, middleware)),
    onCall: (listener) => owned(enter(kernel.callListeners, listener)),
    onCheck: (run, name) => enter(checks, { run, name }),
    onClose: (close) => enter(closers, close),
    log,
    env: kernel.env,
    named,
    resolvePath: (path) => kernel.resolvePath(path),
    secret: (value) => kernel.secrets.add(value),
    handles: () => kernel.handles.part(),
    listing: (caller) => kernel.listing(caller),
    facts: (caller) => kernel.facts(caller),
  };

  const loaded: LoadedPlugin = {
    name: owner.plugin,
    check: async () =>
      (await Promise.all([...checks].map((one) => runCheck(one, kernel.secrets)))).flat(),
    async unload(after) {
      if (unloaded) return;
      unloaded = true;
      kernel.plugins.delete(loaded);
      for (const remove of removals) remove();
      await after;
      for (const close of [...closers].reverse()) {
        try {
          await close();
        } catch (error) {
          log.error('onClose failed', { error });
        }
      }
    },
  };

  try {
    for (const [name, { secret }] of Object.entries(plugin.variables ?? {})) {
      if (secret) kernel.secrets.add(kernel.env[name]);
    }
    await plugin.register(deck, await readSettings(setup));
  } catch (error) {
    await loaded.unload();
    if (!isToolError(error)) log.debug('register failed', { error });
    const reason = kernel.secrets.redact(messageOf(error));
    throw new StartupError(`Plugin "${key}" did not load. ${reason}`);
  }
  kernel.plugins.add(loaded);
  return loaded;
}

/** Loads plugins in order. If one fails, the kernel is closed. */
export async function loadPlugins(kernel: Kernel, plugins: readonly (Plugin | PluginSetup)[]) {
  try {
    for (const one of plugins) await loadPlugin(kernel, 'plugin' in one ? one : { plugin: one });
  } catch (error) {
    await kernel.close();
    throw error;
  }
}
