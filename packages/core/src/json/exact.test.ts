import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseExactJson, withDigits, withDoubles } from './exact.ts';
import { shapeOf } from './shape.ts';

const number = fc.oneof(
  fc.stringMatching(/^-?(0|[1-9]\d{0,25})(\.\d{1,25})?([eE][-+]?\d{1,3})?$/),
  fc.constantFrom('0.1234567890123456789012', '1e400', '1.10', '-0', '0.30000000000000004', '7'),
);
const text = fc
  .tuple(fc.constantFrom('', '"', '\\', '":', '\\\\"'), number, fc.constantFrom('', '\\'))
  .map((parts) => JSON.stringify(parts.join('')));
const key = fc.constantFrom('"a"', '"2"', '"1"', '"__proto__"', '"length"', '"\\u0062\\""', '""');
const { document } = fc.letrec((tie) => ({
  document: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, text, fc.constantFrom('true', 'false', 'null')),
    fc.array(tie('document')).map((values) => `[${values.join(' ,')}]`),
    fc
      .uniqueArray(fc.tuple(key, tie('document')), { selector: ([name]) => name })
      .map((pairs) => `{${pairs.map((pair) => pair.join(' : ')).join()}}`),
  ),
}));

const bySource = (_, value, { source }) =>
  typeof value === 'number' ? JSON.rawJSON(source) : value;

it('writes every number, and the same digits in text, as it was read', async () => {
  const property = fc.property(document, (json) => {
    const exact = parseExactJson(json);
    const written = JSON.stringify(JSON.parse(json, bySource));
    expect(JSON.stringify(exact)).toBe(written);
    expect(withDoubles(exact)).toEqual(JSON.parse(json));
    expect(JSON.stringify(withDigits(withDoubles(exact), exact))).toBe(written);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it('leaves a number that was changed meanwhile', () => {
  const exact = parseExactJson('{"a":1.10,"b":2.50}');
  expect(JSON.stringify(withDigits({ a: 1.1, b: 3 }, exact))).toBe('{"a":1.10,"b":3}');
});

it('measures structure, and not what strings hold', () => {
  const shape = shapeOf('{"a":{"x":1},"b":["[[[,,:1.0",2],"c":3}');
  expect(shape).toEqual({ depth: 2, values: 7, keys: 3, inexact: false });
});
