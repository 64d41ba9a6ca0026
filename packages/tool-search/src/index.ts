import { basename } from 'node:path';
import { definePlugin, messageOf } from '@plugdeck/core';
import { checkFolders, checkService } from './checks.ts';
import { config, settingsOf, variables } from './config.ts';
import { Library } from './documents/library.ts';
import { Extractor } from './extract/extractor.ts';
import { addFetchPage } from './tools/fetch-page.ts';
import { addListDocuments } from './tools/list-documents.ts';
import { addReadDocument } from './tools/read-document.ts';
import { addSearchDocuments } from './tools/search-documents.ts';
import { addSearchWeb } from './tools/search-web.ts';
import { PageReader } from './web/page-reader.ts';
import { SearchService } from './web/search-service.ts';
import { EXTRACT_WORKER } from './worker-files.ts';

/** Searches the web, reads pages, and searches the user's own folders. */
export default definePlugin({
  name: 'search',
  config,
  variables,
  register(deck, file) {
    const { providers, allowHosts, folders, indexWaitMs } = settingsOf(deck, file);
    const services = providers.map((provider) => new SearchService(deck, provider));
    if (services.length > 0) addSearchWeb(deck, services);
    for (const service of services) {
      deck.onCheck(async (signal) => [await checkService(service, signal)], service.label);
    }

    const extractor = new Extractor(EXTRACT_WORKER);
    deck.onClose(() => extractor.close());
    addFetchPage(deck, new PageReader(deck, allowHosts, extractor));

    if (folders.length === 0) return;
    const library = new Library(folders, indexWaitMs);
    deck.onClose(() => library.close());
    deck.onCheck(() => checkFolders(library), 'Documents');
    addSearchDocuments(
      deck,
      library,
      folders.map((folder) => basename(folder)),
    );
    addListDocuments(deck, library);
    addReadDocument(deck, library, extractor);
    library.coverage().catch((error: unknown) => {
      deck.log.debug('Indexing did not start; a search will try again.', {
        cause: messageOf(error),
      });
    });
  },
});
