import { expect, it } from 'vitest';
import { headerParameters } from '../../catalog/header-parameters.ts';
import { checkMirroredHeaders, mirroredHeaders } from './mirrored-headers.ts';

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
  expect(headerParameters(schema).valid).toBe(false);
});

it('repeats nested arguments in headers, with every digit', () => {
  const parameters = headerParameters({
    properties: {
      'x-mcp-header': { default: marked('') },
      at: { properties: { id: marked('Id', 'integer'), city: marked('City'), no: marked('No') } },
    },
  });
  const at = { id: JSON.rawJSON('9007199254740993'), city: 'Köln' };
  expect(
    mirroredHeaders({ method: 'tools/call', params: { arguments: { at } } }, parameters),
  ).toEqual({
    'mcp-method': 'tools/call',
    'mcp-param-id': '9007199254740993',
    'mcp-param-city': '=?base64?S8O2bG4=?=',
  });
});

it.each([
  ['Köln', '=?base64?S8O2bG4=?=', true],
  ['Köln', '=?base64?S8O2bG4?=', false],
  ['=?base64?eA==?=', '=?base64?eA==?=', false],
  ['42', '42.0', false],
  [42, '42.0', true],
  [42, undefined, false],
  [null, undefined, true],
  [['a'], 'a', false],
  [JSON.rawJSON('9007199254740993'), '9007199254740993', true],
  [JSON.rawJSON('9007199254740993'), '9007199254740992', false],
])('the argument %j agrees with the header %s: %s', (a, sent, agrees) => {
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  const request = { id: 1, method: 'tools/call', params: { name: 'x', arguments: { a }, _meta } };
  const headers = {
    ...mirroredHeaders(request),
    'mcp-protocol-version': '2026-07-28',
    'mcp-param-a': sent,
  };
  let refusal;
  try {
    checkMirroredHeaders(request, headers, headerParameters({ properties: { a: marked('A') } }));
  } catch (error) {
    refusal = /mcp-param-a/.exec(error.message)?.[0] ?? error;
  }
  expect(refusal).toBe(agrees ? undefined : 'mcp-param-a');
});
