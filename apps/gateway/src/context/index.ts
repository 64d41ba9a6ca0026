import type { Deck, Remove } from '@plugdeck/core';
import { type Kernel, loadPlugin } from '@plugdeck/core/host';
import { LongResults } from './long-results.ts';
import type { ContextSettings } from './settings.ts';

/**
 * Loads the plugin behind `read_result` and `toolSearch`, and returns the function that sets it up.
 * Load it first: it then keeps a long result as the other plugins' middleware has left it.
 */
export async function loadContext(
  kernel: Kernel,
): Promise<(settings: ContextSettings) => Promise<void>> {
  let deck!: Deck;
  await loadPlugin(kernel, {
    plugin: { name: 'context', register: (given) => void (deck = given) },
  });
  const longResults = new LongResults(deck, kernel);
  let removeSearch: Remove | undefined;
  return async ({ toolSearch, resultCharacters }) => {
    longResults.limit = resultCharacters || Infinity;
    if (toolSearch) removeSearch ??= (await import('./tool-search.ts')).addToolSearch(deck, kernel);
    else {
      removeSearch?.();
      removeSearch = undefined;
    }
  };
}
