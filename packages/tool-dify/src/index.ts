import { definePlugin } from '@plugdeck/core';
import { appsOf, config, variables } from './config.ts';

/** Dify chat apps as tools. */
export default definePlugin({
  name: 'dify',
  config,
  variables,
  async register(deck, given) {
    const apps = appsOf(given, deck.env);
    if (apps.length > 0) return (await import('./serve.ts')).serveApps(deck, apps);
    if (deck.named) {
      throw new Error("Dify needs an app's API key. Set DIFY_API_KEY, or apiKey in its config.");
    }
  },
});
