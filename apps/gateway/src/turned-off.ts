import { didYouMean } from '@plugdeck/core';
import { type ConfigFile, StartupError } from '@plugdeck/core/host';
import { builtIns } from './built-ins.ts';
import { isPath, locatePlugin } from './import-plugin.ts';

function isInstalled(key: string, folder: string) {
  try {
    return Boolean(locatePlugin(key, folder));
  } catch {
    return false;
  }
}

/** Refuses a `false` that turns nothing off: the user would trust that a plugin is gone. */
export function checkTurnedOff(
  { plugins, mcpServers }: { plugins: object; mcpServers: object },
  file: ConfigFile,
): void {
  for (const [key, entry] of Object.entries(plugins)) {
    if (entry !== false || Object.hasOwn(builtIns, key) || isPath(key)) continue;
    const mistake = (hint: string) =>
      new StartupError(`${file.path}: "plugins.${key}": false turns nothing off.${hint}`);
    const short = key.replace(/^(?:@plugdeck\/)?(?:tool-)?/, '');
    if (Object.hasOwn(builtIns, short) && !Object.hasOwn(plugins, short)) {
      throw mistake(` Write "${short}".`);
    }
    // A scoped name is no misspelt built-in, so it may stay after its package has gone.
    if (key.startsWith('@') || isInstalled(key, file.folder)) continue;
    if (Object.hasOwn(mcpServers, key)) throw mistake(' Give that server "disabled": true.');
    const names = Object.keys(builtIns);
    throw mistake(didYouMean(key, names) || ` The built-ins are ${names.join(', ')}.`);
  }
}
