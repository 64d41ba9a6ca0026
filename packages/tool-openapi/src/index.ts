import { definePlugin } from '@plugdeck/core';
import { config } from './config.ts';

/** REST APIs as tools, from their OpenAPI files. */
export default definePlugin({
  name: 'openapi',
  config,
  async register(deck, { apis }) {
    if (Object.keys(apis).length > 0) return (await import('./serve.ts')).serveApis(deck, apis);
    if (deck.named) {
      throw new Error(
        'OpenAPI needs an API. Add "apis": { "NAME": { "spec": "openapi.yaml" } } to its config.',
      );
    }
  },
});
