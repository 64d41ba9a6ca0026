import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseRelayed, roundedArgument, wireJson } from './big-integers.ts';

it('relays integers of any size, and the same digits in text, unchanged', () => {
  const integer = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }).map(String);
  const text = fc
    .tuple(fc.constantFrom('', '"', '\\', '":'), integer)
    .map((parts) => JSON.stringify(parts.join('')));
  const property = fc.property(
    fc.array(fc.oneof(integer, text, fc.constant('0.30000000000000004'))),
    (values) => {
      const json = `{"result":{"structuredContent":{"values":[${values.join()}]}}}`;
      expect(wireJson(parseRelayed(json))).toBe(json);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each([
  ['{"params":{"arguments":{"ids":[1,9007199254740993]}}}', '9007199254740993'],
  ['[null,{"params":{"arguments":{"id":-9223372036854775807}}}]', '-9223372036854775807'],
  ['{"params":{"arguments":{"id":"9007199254740993","wei":1000000000000000000}}}', undefined],
  ['{"params":{"_meta":{"ns":1767225600123456789}}}', undefined],
])('finds the argument that %s would lose', (json, integer) => {
  expect(roundedArgument(json)).toBe(integer);
});
