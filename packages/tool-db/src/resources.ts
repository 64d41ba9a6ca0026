import { type Deck, perSource } from '@plugdeck/core';
import { describe } from './schema/describe.ts';
import { filterRelations, findRelations } from './schema/find.ts';
import type { Requester, Source } from './source.ts';

const named = (sources: readonly Source[], name?: string) =>
  sources.find((source) => source.name === name);
const relationsOf = async (source: Source, call: Requester) => (await source.schema(call)).list();

/** Offers each schema and table as a resource. Listing them connects to nothing. */
export function addResources(deck: Deck, sources: readonly Source[]): void {
  for (const source of sources) {
    deck.addResource(
      perSource([source], () => ({
        name: `${source.name}_schema`,
        uri: `${source.uri}schema`,
        description: `The tables and views of ${source.label}.`,
        mimeType: 'text/markdown',
        load: (_, call) => describe(source, {}, call),
      })),
    );
  }
  deck.addResource(
    perSource(sources, (allowed) => ({
      name: 'database_table',
      uriTemplate: 'db://{source}/tables/{table}',
      description: 'The columns, keys and indexes of one table or view.',
      mimeType: 'text/markdown',
      async load({ source: name, table = '' }, call) {
        const source = named(allowed, name);
        const exists = source && findRelations(await relationsOf(source, call), table).length > 0;
        return exists ? describe(source, { table }, call) : undefined;
      },
      complete: {
        source: (typed) => allowed.map(({ name }) => name).filter((name) => name.startsWith(typed)),
        async table(typed, others, call) {
          const only = allowed.length === 1 ? allowed[0] : undefined;
          const source = others.source ? named(allowed, others.source) : only;
          const relations = source ? await relationsOf(source, call) : [];
          return filterRelations(relations, typed).map(({ sql }) => sql);
        },
      },
    })),
  );
}
