import { expect, it } from 'vitest';
import { limitsSchema } from '../kernel/limits.ts';
import { assertMessages, cancelledBy, keyOf, parseBody } from './message.ts';

function read(fields) {
  const body = parseBody(Buffer.from(`{"jsonrpc":"2.0",${fields}}`), limitsSchema.parse({}));
  assertMessages(body);
  return body;
}

it.each([
  '"id":1735837200123456789,"method":"ping"',
  '"id":-9007199254740992,"method":"ping"',
  '"id":1,"method":"ping","params":{"_meta":{"progressToken":9007199254740993}}',
])('keeps every digit of %s', (fields) => {
  expect(JSON.stringify(read(fields))).toBe(`{"jsonrpc":"2.0",${fields}}`);
});

it('finds the request that a 64-bit id cancels', () => {
  const { id } = read('"id":9007199254740993,"method":"ping"');
  const cancel = read('"method":"notifications/cancelled","params":{"requestId":9007199254740993}');
  expect(cancelledBy(cancel)).toBe(keyOf(id));
});

it.each([
  ['"id":null,"method":"ping"', '"id" must be a string or an integer'],
  ['"id":1.5,"method":"ping"', '"id" must be a string or an integer'],
  ['"id":1,"method":"a","params":{"_meta":{"progressToken":null}}', 'progressToken" must be'],
  ['"id":1,"method":"ping","params":null', '"params": Invalid input: expected object'],
  ['"id":1,"method":"ping","extra":1', 'Unrecognized key: "extra"'],
  ['"id":1', '"method"'],
  ['"id":1,"result":3', '"result"'],
])('names what is wrong with %s', (fields, cause) => {
  expect(() => read(fields)).toThrow(cause);
});

it("makes doubles only of the protocol's own numbers", () => {
  const data = '{"priority":0.50,"id":1.0}';
  const result = (priority) =>
    `"result":{"content":[{"annotations":{"priority":${priority}},"_meta":${data}}],"structuredContent":${data},"more":1e400}`;
  expect(JSON.stringify(read(`"id":1.0,${result('0.50')}`))).toBe(
    `{"jsonrpc":"2.0","id":1,${result('0.5')}}`,
  );
});

it.each([
  [`[${'0,'.repeat(100_000)}0]`, 'limits.values'],
  [`${'['.repeat(64)}${']'.repeat(64)}`, 'limits.nesting'],
  [`{${Array.from({ length: 10_001 }, (_, key) => `"${key}":0`).join()}}`, '10000 keys'],
])('refuses too much structure, and still names the request: %#', (value, cause) => {
  const refusal = expect.objectContaining({ id: 7, message: expect.stringContaining(cause) });
  expect(() => read(`"id":7,"method":"ping","params":{"a":${value}}`)).toThrow(refusal);
  expect(() => read(`"method":"ping","params":{"a":${value}},"id":7`)).toThrow(refusal);
});
