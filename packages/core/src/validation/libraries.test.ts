import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import * as oldZod from 'zod-4.0';
import * as mini from 'zod/mini';
import { toolOf } from '../../test/deck.ts';

const inZod = ({ object, string, number }) =>
  object({ city: string().describe('Where'), days: number() });

describe.each([
  ['zod', inZod(z)],
  ['zod 4.0', inZod(oldZod)],
  [
    'zod/mini',
    mini.object({ city: mini.string().check(mini.describe('Where')), days: mini.number() }),
  ],
  ['ArkType', type({ city: type('string').describe('Where'), days: 'number' })],
  [
    'Valibot',
    toStandardJsonSchema(
      v.object({ city: v.pipe(v.string(), v.description('Where')), days: v.number() }),
    ),
  ],
])('parameters in %s', (_, parameters) => {
  const start = () => toolOf({ parameters, execute: ({ city, days }) => `${city} ${days + 1}` });

  test('are listed with their descriptions', async () => {
    const { tools } = await (await start()).client.listTools();
    expect(tools[0].inputSchema).toMatchObject({
      type: 'object',
      properties: { city: { type: 'string', description: 'Where' }, days: { type: 'number' } },
    });
  });

  test('are repaired, and refused by name', async () => {
    const deck = await start();
    const said = async (args) => (await deck.call('tool', args)).text;
    expect(await said({ city: 'Oslo', days: '2' })).toBe('Oslo 3');
    expect(await said({ city: 'Oslo', days: 'many' })).toMatch(/"days": .*number/);
    expect(await said({ city: 'Oslo', days: 2, cty: 'Rome' })).toContain('Did you mean "city"?');
  });
});

test('a schema that cannot be shown to clients stops start-up, with the fix', async () => {
  await expect(toolOf({ parameters: v.object({}), execute: () => '' })).rejects.toThrow(
    'toStandardJsonSchema',
  );
});

test('JSON Schema that zod made, and that was then edited, counts as edited', async () => {
  const parameters = z.toJSONSchema(z.object({ days: z.number() }));
  parameters.properties.days.maximum = 7;
  const deck = await toolOf({ parameters, execute: () => 'ok' });
  expect((await deck.call('tool', { days: 8 })).isError).toBe(true);
});
