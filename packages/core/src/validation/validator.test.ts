import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { toolOf } from '../../test/deck.ts';
import { Validator } from './validator.ts';

const parameters = z.object({
  count: z.int().optional(),
  ratio: z.number().optional(),
  flag: z.boolean().optional(),
  unit: z.enum(['celsius', 'fahrenheit']).optional(),
  ids: z.array(z.number()).optional(),
  point: z.tuple([z.number(), z.boolean()]).optional(),
  note: z.string().optional(),
  filter: z.object({ maxResults: z.int() }).optional(),
});

describe.each([
  ['zod', parameters],
  ['JSON Schema', z.toJSONSchema(parameters, { io: 'input' })],
])('arguments against %s', (_, schema) => {
  const call = async (args) =>
    (await toolOf({ parameters: schema, execute: (got) => got })).call('tool', args);

  it.each([
    [
      { count: '3', ratio: '-1.5e2', flag: 'True' },
      { count: 3, ratio: -150, flag: true },
    ],
    [
      { ratio: '59.91386824501021', ids: '[0.30000000000000004, 1.50000000000000000000, 0.0]' },
      { ratio: 59.91386824501021, ids: [0.1 + 0.2, 1.5, 0] },
    ],
    [{ point: '["1", "true"]' }, { point: [1, true] }],
    [{ ids: '["1", 2]' }, { ids: [1, 2] }],
    [{ filter: '{"maxResults": "5"}' }, { filter: { maxResults: 5 } }],
    [{ unit: 'Celsius' }, { unit: 'celsius' }],
    [{ count: null, unit: '', ids: '' }, {}],
    [{ note: '' }, { note: '' }],
    [{ note: '3' }, { note: '3' }],
    [{ note: 42 }, { note: '42' }],
  ])('reads %j as %j', async (sent, read) => {
    expect((await call(sent)).data).toEqual(read);
  });

  it.each([
    [{ ratio: '9007199254740993' }, 'ratio'],
    [{ ids: '[9007199254740993]' }, 'ids'],
    [{ ratio: '0.12345678901234567891' }, 'ratio'],
    [{ ratio: '1e-999' }, 'ratio'],
    [{ ratio: '1,5' }, 'ratio'],
    [{ ratio: '0x10' }, 'ratio'],
    [{ ratio: '1e999' }, 'ratio'],
    [{ count: '007' }, 'count'],
    [{ flag: 'yes' }, 'flag'],
    [{ note: 1.1 }, 'note'],
    [{ cuont: 3 }, 'Did you mean "count"?'],
    [
      { filter: { max_results: 3 } },
      '"filter.max_results": unknown name. Did you mean "maxResults"?',
    ],
  ])('refuses %j', async (sent, said) => {
    expect(await call(sent)).toMatchObject({ isError: true, text: expect.stringContaining(said) });
  });
});

it('names a missing argument, and one that is nothing like any other', async () => {
  const deck = await toolOf({ parameters: z.object({ city: z.string() }), execute: () => '' });
  expect((await deck.call('tool')).text).toContain('"city": required, but missing');
  expect((await deck.call('tool', { city: 'Oslo', whereabouts: 1 })).text).toContain(
    'Known: city.',
  );
});

it('keeps the other keys of a schema that allows them', async () => {
  const deck = await toolOf({ parameters: z.looseObject({ a: z.int() }), execute: (args) => args });
  expect((await deck.call('tool', { a: 1, b: 2 })).data).toEqual({ a: 1, b: 2 });
});

it('never drops a blank setting', async () => {
  const settings = new Validator(z.object({ allow: z.array(z.string()).default(['*']) }));
  expect((await settings.readSettings({ allow: '' })).issues).toHaveLength(1);
});

it('changes no valid value and no input, and throws on nothing', async () => {
  const validator = new Validator(parameters);
  const anything = fc.dictionary(
    fc.constantFrom(...Object.keys(parameters.shape), '__proto__'),
    fc.jsonValue(),
  );
  const property = fc.asyncProperty(anything, async (args) => {
    const before = JSON.stringify(args);
    const read = await validator.readArguments(args);
    const strict = parameters.strict().safeParse(args);
    expect(JSON.stringify(args)).toBe(before);
    return read.issues
      ? read.issues.length > 0
      : !strict.success || JSON.stringify(read.value) === JSON.stringify(strict.data);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

it('reads a union of objects from a JSON string, and by its tag', async () => {
  const shape = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('circle'), radius: z.number() }),
    z.object({ kind: z.literal('point') }),
  ]);
  const validator = new Validator(z.object({ shape }));
  expect(await validator.readArguments({ shape: '{"kind":"circle","radius":"2"}' })).toEqual({
    value: { shape: { kind: 'circle', radius: 2 } },
  });
  expect(await validator.readArguments({ shape: { kind: 'point', radius: 2 } })).toMatchObject({
    issues: [{ path: ['shape', 'radius'] }],
  });
});

it('repairs a key of plain JSON Schema that holds / or ~', async () => {
  const validator = new Validator({ type: 'object', properties: { 'a/~b': { type: 'integer' } } });
  expect(await validator.readArguments({ 'a/~b': '3' })).toEqual({ value: { 'a/~b': 3 } });
});
