import { expect, it } from 'vitest';
import { limitsSchema } from '../kernel/limits.ts';
import { wireJson } from './big-integers.ts';
import { messagesIn, parseJson } from './message.ts';

const read = (fields) =>
  messagesIn(parseJson(Buffer.from(`{"jsonrpc":"2.0",${fields}}`), limitsSchema.parse({})));

it.each([
  '"id":1735837200123456789,"method":"ping"',
  '"id":-9007199254740992,"method":"ping"',
  '"id":1,"method":"ping","params":{"_meta":{"progressToken":9007199254740993}}',
])('keeps every digit of %s', (fields) => {
  expect(wireJson(read(fields)[0])).toBe(`{"jsonrpc":"2.0",${fields}}`);
});

it('finds the request that a 64-bit id cancels', () => {
  const [{ id }] = read('"id":9007199254740993,"method":"ping"');
  const [cancel] = read(
    '"method":"notifications/cancelled","params":{"requestId":9007199254740993}',
  );
  expect(cancel.params.requestId).toBe(id);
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
