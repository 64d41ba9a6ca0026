import { connect } from '@plugdeck/core/testing';
import { onTestFinished } from 'vitest';
import plugin from '../src/index.ts';

/** A client of the plugin for the running test. With no provider named, web search is off. */
export async function open(config = {}, env = {}) {
  const providers = 'keyless' in config ? undefined : [];
  const deck = await connect(plugin, { config: { providers, ...config }, env });
  onTestFinished(() => deck.close());
  return deck;
}
