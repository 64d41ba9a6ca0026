import type { Deck, ResourceDefinition } from '@plugdeck/core';

/** How the server is set up, as far as the caller may know. */
export const appConfig = (deck: Deck): ResourceDefinition => ({
  uri: 'config://app',
  name: 'app_config',
  title: 'Server configuration',
  description: "The server's name, version, plugins and limits.",
  mimeType: 'application/json',
  load: (_variables, { caller }) => deck.facts(caller),
});
