import { definePlugin } from '@plugdeck/core';
import { config, variables } from './config.js';
import { checkSource } from './health.js';
import { addResources } from './resources.js';
import { Pages } from './results/pages.js';
import { sourcesOf } from './sources.js';
import { addDescribeDatabase } from './tools/describe-database.js';
import { addExecuteSql } from './tools/execute-sql.js';
import { addQueryDatabase } from './tools/query-database.js';
import { addSavedQueries } from './tools/saved-query.js';

export default definePlugin({
  name: 'db',
  config,
  variables,
  register(deck, settings) {
    const sources = sourcesOf(deck, settings);
    const pages = new Pages(deck.handles());
    addQueryDatabase(deck, sources, pages);
    addDescribeDatabase(deck, sources);
    addExecuteSql(deck, sources);
    addSavedQueries(deck, settings.queries, sources, pages);
    addResources(deck, sources);
    deck.onCheck((signal) => Promise.all(sources.map((source) => checkSource(source, signal))));
    deck.onClose(() => Promise.all(sources.map((source) => source.close())));
  },
});
