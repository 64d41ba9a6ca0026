import { definePlugin } from '@plugdeck/core';
import { config, variables } from './config.ts';
import { checkSource } from './health.ts';
import { addResources } from './resources.ts';
import { Pages } from './results/pages.ts';
import { sourcesOf } from './sources.ts';
import { addChartQuery } from './tools/chart-query.ts';
import { addCheckDatabase } from './tools/check-database.ts';
import { addDescribeDatabase } from './tools/describe-database.ts';
import { addExecuteSql } from './tools/execute-sql.ts';
import { addExportQuery } from './tools/export-query.ts';
import { addQueryDatabase } from './tools/query-database.ts';
import { addSavedQueries } from './tools/saved-query.ts';

export default definePlugin({
  name: 'db',
  config,
  variables,
  register(deck, settings) {
    const sources = sourcesOf(deck, settings);
    const pages = new Pages(deck.handles());
    addQueryDatabase(deck, sources, pages);
    addDescribeDatabase(deck, sources);
    addExportQuery(deck, sources, settings);
    addChartQuery(deck, sources);
    addCheckDatabase(deck, sources);
    addExecuteSql(deck, sources);
    addSavedQueries(deck, settings.queries, sources, pages);
    addResources(deck, sources);
    for (const source of sources) {
      deck.onCheck(
        async (signal) => [await checkSource(source, signal)],
        `Source "${source.name}"`,
      );
    }
    deck.onClose(() => Promise.all(sources.map((source) => source.close())));
  },
});
