import { expect, test } from 'vitest';
import { lintTools } from './portability.ts';

const tool = (more) => ({
  name: 'find',
  description: 'Find.',
  inputSchema: { type: 'object' },
  ...more,
});
const taking = (a) => ({ inputSchema: { type: 'object', properties: { a } } });

test.each([
  [{ name: 'a'.repeat(51) }, 'rejected', '51 characters'],
  [{ name: 'files.read' }, 'rejected', 'Codex replaces'],
  [{ name: 'readFile' }, 'style', 'snake_case'],
  [{ description: undefined }, 'style', 'no description'],
  [{ description: 'x'.repeat(4097) }, 'rejected', '4,096'],
  [{ inputSchema: { type: 'object', oneOf: [{}] } }, 'rejected', 'oneOf at the root'],
  [{ inputSchema: { type: 'object', properties: { $top: {} } } }, 'rejected', '"$top"'],
  [taking(true), 'rejected', 'boolean schema'],
  [taking({ $ref: '#' }), 'rejected', '$ref'],
  [taking({ anyOf: [{ type: 'array' }] }), 'rejected', '"a" is an array without "items"'],
  [
    taking({ type: 'array', items: { properties: { b: { type: ['string', 'null'] } } } }),
    'rejected',
    '"a[].b" has a list of types',
  ],
  [taking({ description: '字'.repeat(1700) }), 'rejected', 'past 5,000'],
  [taking({ maximum: 10, description: 'At most 100.' }), 'style', 'maximum'],
])('finds problem %#', (more, level, words) => {
  const expected = { level, message: expect.stringContaining(words) };
  expect(lintTools([tool(more)])).toContainEqual(expect.objectContaining(expected));
});

test('passes data that only looks like a schema, and bounds that are put in words', () => {
  const inputSchema = {
    type: 'object',
    additionalProperties: false,
    properties: {
      type: { type: 'string', enum: ['array'], examples: [{ $ref: '#' }] },
      rows: {
        type: 'integer',
        minimum: 1,
        maximum: 1000,
        default: 20,
        description: 'Up to 1,000; default 20.',
      },
    },
  };
  expect(lintTools([tool({ inputSchema })])).toEqual([]);
});

test('finds names that clash, and a list that is too long', () => {
  const rejected = (tools) => lintTools(tools).filter(({ level }) => level === 'rejected');
  expect(rejected([tool({ name: 'a_b' }), tool({ name: 'a-b' })])).toMatchObject([{ tool: 'a-b' }]);
  const many = Array.from({ length: 129 }, (_, index) => tool({ name: `t${index}` }));
  expect(rejected(many)).toMatchObject([{ message: expect.stringContaining('129 tools') }]);
  expect(rejected(many.slice(1))).toEqual([]);
});
