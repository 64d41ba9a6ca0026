import { onTestFinished } from 'vitest';
import { connect } from '../src/testing/index.ts';

/** Both eras, for `describe.each`. */
export const ERAS = ['modern', 'legacy'];

/** A client of a plugin that `register` makes, until the test ends. */
export async function deckOf(register, options = {}) {
  const deck = await connect({ name: 'sample', register }, options);
  onTestFinished(() => deck.close());
  return deck;
}

/** The same, for a plugin with one read-only tool named `tool`. */
export const toolOf = (tool, options) =>
  deckOf((deck) => deck.addTool({ name: 'tool', effect: 'read', ...tool }), options);

/** A promise that settles when a signal aborts. */
export const aborted = (signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));
