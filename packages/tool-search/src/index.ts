import { basename } from 'node:path';
import { definePlugin, messageOf } from '@plugdeck/core';
import { checkFolders, checkService } from './checks.js';
import { config, settingsOf, variables } from './config.js';
import { Library } from './documents/library.js';
import { Extractor } from './extract/extractor.js';
import { addFetchPage } from './tools/fetch-page.js';
import { addReadDocument } from './tools/read-document.js';
import { addSearchDocuments } from './tools/search-documents.js';
import { addSearchWeb } from './tools/search-web.js';
import { PageReader } from './web/page-reader.js';
import { SearchService } from './web/search-service.js';
import { EXTRACT_WORKER } from './worker-files.js';

/** Searches the web, reads pages, and searches the user's own folders. */
export default definePlugin({
  name: 'search',
  config,
  variables,
  register(deck, file) {
    const { providers, allowHosts, folders, indexWaitMs } = settingsOf(deck, file);
    const services = providers.map((provider) => new SearchService(deck, provider));
    if (services.length > 0) addSearchWeb(deck, services);
    deck.onCheck((signal) => Promise.all(services.map((each) => checkService(each, signal))));

    const extractor = new Extractor(EXTRACT_WORKER);
    deck.onClose(() => extractor.close());
    addFetchPage(deck, new PageReader(deck, allowHosts, extractor));

    if (folders.length === 0) return;
    const library = new Library(folders, indexWaitMs);
    deck.onClose(() => library.close());
    deck.onCheck(() => checkFolders(library));
    addSearchDocuments(
      deck,
      library,
      folders.map((folder) => basename(folder)),
    );
    addReadDocument(deck, library, extractor);
    library.coverage().catch((error: unknown) => {
      deck.log.debug('Indexing did not start; a search will try again.', {
        cause: messageOf(error),
      });
    });
  },
});
