import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsOf } from './fields.ts';
import { defaultTexts, readValues } from './values.ts';

const formOf = (schema, rest = {}) => fieldsOf({ properties: { x: schema }, ...rest });
function typed(schema, text) {
  const { values, problems } = readValues(formOf(schema), new Map([['x', text]]));
  return problems.get('x') ?? values;
}

test.each([
  ['text', { anyOf: [{ type: 'string' }, { type: 'null' }] }],
  ['number', { type: ['integer', 'null'] }],
  ['choice', { allOf: [{ $ref: '#/$defs/Size' }] }],
  ['choice', { oneOf: [{ const: 1, title: 'One' }, { const: 2 }] }],
  ['choices', { type: 'array', items: { $ref: '#/$defs/Size' } }],
  ['lines', { type: 'array', items: { type: 'string' } }],
  ['json', { anyOf: [{ type: 'string' }, { type: 'number' }] }],
  ['json', { $ref: '#/$defs/Loop' }],
  ['json', true],
])('gives a %s input to %j', (control, schema) => {
  const $defs = { Size: { enum: ['S', 'M'] }, Loop: { $ref: '#/$defs/Loop' } };
  expect(formOf(schema, { $defs })[0].control).toBe(control);
});

test.each([
  [{ type: 'string' }, ' 007 ', { x: ' 007 ' }],
  [{ type: 'string', default: 'a' }, '', {}],
  [{ type: 'number' }, ' -1.5e3 ', { x: -1500 }],
  [{ type: 'number' }, '0', { x: 0 }],
  [{ type: 'boolean' }, '1', { x: false }],
  [{ enum: ['1', 1] }, '1', { x: 1 }],
  [
    { type: 'array', items: { type: 'string' } },
    'Paris, Texas\r\n\r\n 北京 ',
    { x: ['Paris, Texas', '北京'] },
  ],
  [{ type: 'array' }, '\uFEFF[1, "9007199254740993"]', { x: [1, '9007199254740993'] }],
])('reads %j typed as %j', (schema, text, expected) => {
  expect(typed(schema, text)).toEqual(expected);
});

test.each([
  ['number', '1,234', /Enter a number/],
  ['number', '0x10', /Enter a number/],
  ['number', '1e999', /Enter a number/],
  ['integer', '1.5', /whole number/],
  ['integer', '9007199254740993', /too many digits/],
  ['array', '[9007199254740993]', /too many digits/],
  ['number', '12345678901234567.89', /too many digits/],
  ['array', '[12345678901234567.89]', /too many digits/],
  ['array', '[1e999]', /too many digits/],
  ['array', '[Oslo]', /double quotes/],
  ['object', '[]', /JSON object/],
])('refuses the %s %j rather than send another value', (type, text, problem) => {
  expect(typed({ type }, text)).toMatch(problem);
});

test.each([
  [{ type: 'string', format: 'email' }, 'ann', /email/],
  [{ type: 'string', format: 'uri' }, 'example.com', /URL/],
  [{ type: 'string', format: 'date' }, '2027-02-30', /date/],
  [{ type: 'integer', minimum: 1 }, '0', />=1/],
])('holds %j to its format and bounds', (schema, text, problem) => {
  expect(typed(schema, text)).toMatch(problem);
});

test('a default comes back from the form as it was', async () => {
  const schemas = fc.oneof(
    fc.record({ type: fc.constant('string'), default: fc.string({ minLength: 1 }) }),
    fc.record({ type: fc.constant('integer'), default: fc.maxSafeInteger() }),
    fc.record({ type: fc.constant('boolean'), default: fc.boolean() }),
    fc.record({
      type: fc.constant('array'),
      items: fc.constant({ enum: ['a', 2, 'c'] }),
      default: fc.shuffledSubarray(['a', 2, 'c'], { minLength: 1 }),
    }),
  );
  const survives = fc.property(schemas, (schema) => {
    const fields = formOf(schema);
    expect(readValues(fields, defaultTexts(fields)).values).toEqual({ x: schema.default });
  });
  await fc.assert(survives, { seed: 8 });
});

test('any JSON in place of a schema gives one usable field', async () => {
  const keyword = fc.constantFrom(
    ...'type enum items anyOf oneOf allOf $ref const default title'.split(' '),
  );
  const nonsense = fc.dictionary(keyword, fc.jsonValue({ maxDepth: 2 }));
  const usable = fc.property(nonsense, (schema) => {
    expect(formOf(schema)).toMatchObject([{ name: 'x', type: expect.any(String) }]);
  });
  await fc.assert(usable, { seed: 8 });
});
