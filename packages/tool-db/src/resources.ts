import type { Deck } from '@plugdeck/core';
import { describe } from './schema/describe.ts';
import { filterRelations, findRelations } from './schema/find.ts';
import type { Requester, Source } from './source.ts';

/** Offers each schema and table as a resource. Listing them connects to nothing. */
export function addResources(deck: Deck, sources: readonly Source[]): void {
  const named = (name?: string) => sources.find((source) => source.name === name);
  const relationsOf = async (source: Source, call: Requester) => (await source.schema(call)).list();

  for (const source of sources) {
    deck.addResource({
      name: `${source.name}_schema`,
      uri: `db://${source.name}/schema`,
      description: `The tables and views of ${source.label}.`,
      mimeType: 'text/markdown',
      load: (_, call) => describe(source, {}, call),
    });
  }
  deck.addResource({
    name: 'database_table',
    uriTemplate: 'db://{source}/tables/{table}',
    description: 'The columns, keys and indexes of one table or view.',
    mimeType: 'text/markdown',
    async load({ source: name, table = '' }, call) {
      const source = named(name);
      const exists = source && findRelations(await relationsOf(source, call), table).length > 0;
      return exists ? describe(source, { table }, call) : undefined;
    },
    complete: {
      source: (typed) => sources.map(({ name }) => name).filter((name) => name.startsWith(typed)),
      async table(typed, others, call) {
        const source = named(others.source) ?? (sources.length === 1 ? sources[0] : undefined);
        const relations = source ? await relationsOf(source, call) : [];
        return filterRelations(relations, typed).map(({ sql }) => sql);
      },
    },
  });
}
