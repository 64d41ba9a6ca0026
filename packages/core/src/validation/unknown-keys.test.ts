import { expect, test } from 'vitest';
import * as z from 'zod';
import { deckOf, toolOf } from '../../test/deck.ts';

const N8N = { toolCallId: 'c1', sessionId: 's1', action: 'sendMessage', chatInput: 'Hello' };
const city = z.string();

async function call(parameters, args) {
  const deck = await toolOf({ parameters, execute: (got) => JSON.stringify(got) });
  return (await deck.call('tool', { city: 'Oslo', ...args })).text;
}

test.each([
  ['a plain schema', z.object({ city }), N8N, {}],
  ['a strict schema', z.strictObject({ city }), { sessionId: 's1' }, {}],
  ['an open schema', z.looseObject({ city }), N8N, {}],
  ['a schema with "action"', z.object({ city, action: city }), N8N, { action: 'sendMessage' }],
  [
    'an open schema, from another client',
    z.looseObject({ city }),
    { action: 'x' },
    { action: 'x' },
  ],
])("%s gets only those of n8n's keys that are its own", async (_, parameters, sent, kept) => {
  expect(JSON.parse(await call(parameters, sent))).toEqual({ city: 'Oslo', ...kept });
});

test.each([
  [{ ...N8N, sesion_id: 'x' }, '"sesion_id": unknown name'],
  [{ sessionId: 'x' }, 'Did you mean "session_id"'],
])('the misspelling in %j is still refused', async (sent, message) => {
  expect(await call(z.object({ city, session_id: city.optional() }), sent)).toContain(message);
});

test('a tool that calls another by name does not see them either', async () => {
  const deck = await deckOf((own) => {
    own.addTool({ name: 'inner', parameters: z.object({ city }), execute: (got) => got.city });
    own.addTool({
      name: 'outer',
      parameters: z.object({ city }),
      redirect: (args) => (Object.keys(args).length === 1 ? { name: 'inner', args } : undefined),
      execute: () => 'not redirected',
    });
  });
  expect((await deck.call('outer', { city: 'Oslo', ...N8N })).text).toBe('Oslo');
});

test('a relayed tool is sent only the keys that it declares, however it does', async () => {
  const inputSchema = { type: 'object', allOf: [{ properties: { action: { type: 'string' } } }] };
  const deck = await deckOf((own) =>
    own.addRelay({
      tool: { name: 'tool', inputSchema },
      effect: 'read',
      forward: async (args) => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }),
    }),
  );
  expect((await deck.call('tool', N8N)).text).toBe('{"action":"sendMessage"}');
});
