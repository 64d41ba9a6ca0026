import { expect, it } from 'vitest';
import { type ListName, fetchList } from './inventory.ts';
import { Connection } from './connection.ts';

const ignore = () => {};

/** What the gateway makes of a server's list. */
function fetched(list: ListName, items: object[], revision = '2025-11-25') {
  const connection = new Connection(
    (events) => ({
      send: ({ id }) => queueMicrotask(() => events.message({ id, result: { [list]: items } })),
      close: async () => {},
    }),
    { incoming: ignore, missed: ignore, broken: ignore },
  );
  connection.agree(revision, {});
  return fetchList(connection, list, 100_000);
}

it('takes an output schema without a type for an object, only before 2026-07-28', async () => {
  const outputSchema = { $ref: '#/$defs/Node', $defs: { Node: { type: 'object' } } };
  const tool = { name: 'tree', inputSchema: { type: 'object' }, outputSchema };
  expect((await fetched('tools', [tool])).items).toEqual([
    { ...tool, outputSchema: { type: 'object', ...outputSchema } },
  ]);
  expect((await fetched('tools', [tool], '2026-07-28')).items).toEqual([tool]);
});

it('names a resource or template that has no name by its URI', async () => {
  expect((await fetched('resources', [{ uri: 'a://b' }])).items).toEqual([
    { uri: 'a://b', name: 'a://b' },
  ]);
  expect((await fetched('resourceTemplates', [{ uriTemplate: 'a://{b}' }])).items).toEqual([
    { uriTemplate: 'a://{b}', name: 'a://{b}' },
  ]);
});
