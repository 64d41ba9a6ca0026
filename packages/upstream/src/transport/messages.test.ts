import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { headerParameters, parameterHeaders } from './headers.ts';
import { messageInLine } from './messages.ts';

it('finds a message after any noise', async () => {
  const pieces = fc.constantFrom('{', '}', '"', '\\', '{"id":1,', '"jsonrpc"', ' 50%', '[');
  const text = fc.array(pieces).map((all) => all.join(''));
  await fc.assert(
    fc.property(text, text, (noise, data) => {
      const message = { result: { [data]: { data } }, jsonrpc: '2.0', id: 1 };
      expect(messageInLine(`${noise}${JSON.stringify(message)}\r`, 1e6)).toEqual({
        message,
        noise,
      });
    }),
    { seed: 1, numRuns: 500 },
  );
});

const marked = (name, type = 'string') => ({ type, 'x-mcp-header': name });

it.each([
  { properties: { a: marked('') } },
  { properties: { a: marked('a\r\nb') } },
  { properties: { a: marked(true) } },
  { properties: { a: marked('A', 'number') } },
  { properties: { a: marked('A'), b: marked('a') } },
  { properties: { a: { items: marked('A') } } },
  { anyOf: [{ properties: { a: marked('A') } }] },
  { $defs: { default: marked('A') } },
  marked('A'),
])('refuses the x-mcp-header in %j', (schema) => {
  expect(headerParameters(schema)).toBeUndefined();
});

it('repeats nested arguments in headers, with every digit', () => {
  const parameters = headerParameters({
    properties: {
      'x-mcp-header': { default: marked('') },
      at: { properties: { id: marked('Id', 'integer'), city: marked('City'), no: marked('No') } },
    },
  });
  const at = { id: JSON.rawJSON('9007199254740993'), city: 'Köln' };
  expect(parameterHeaders(parameters, { at })).toEqual({
    'mcp-param-id': '9007199254740993',
    'mcp-param-city': '=?base64?S8O2bG4=?=',
  });
});
