// A bin's first module. It imports the rest only once the Node version is checked, so that an older
// Node meets no syntax that it cannot read, and the compile cache covers all that follows.
import module from 'node:module';
import type { Plugin } from '../plugin/deck.ts';
import type { Manifest } from './plugin-bin.ts';

export type { Manifest };

const OLDEST_NODE = 26;

/** Exits with one line on a Node that is too old, and otherwise turns on its compile cache. */
export function prepareNode(): void {
  if (Number.parseInt(process.versions.node) < OLDEST_NODE) {
    console.error(
      `Plugdeck needs Node ${OLDEST_NODE} or later, and ${process.execPath} is ${process.version}.`,
    );
    process.exit(1);
  }
  module.enableCompileCache();
}

/**
 * The whole of a plugin's bin: flags, config, transport and shutdown. It takes a function that
 * imports the plugin, so that whatever the plugin prints while loading stays off stdout.
 */
export async function servePlugin(
  load: () => Promise<{ default: Plugin }>,
  manifest: Manifest,
): Promise<void> {
  prepareNode();
  const { runPluginBin } = await import('./plugin-bin.ts');
  return runPluginBin(load, manifest);
}
