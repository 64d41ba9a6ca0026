import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { callerValuesIn, fillCallerValues, setCallerValues } from './caller-values.ts';

function callerWith(values) {
  const caller = { id: 'key:ann' };
  setCallerValues(caller, values);
  return caller;
}
const header = (text, values) => fillCallerValues({ x: text }, callerWith(values), 'headers').x;

test('fills in the id, variables and claims', () => {
  const claims = { org: { id: 7 }, groups: ['a', 'b'], 'https://example.com/team': 'red' };
  const text =
    '${caller.id} ${caller.vars.T} ${caller.claims.org.id} ${caller.claims.groups} ${caller.claims.https://example.com/team} $${caller.id}';
  expect(header(text, { vars: { T: 't' }, claims })).toBe('key:ann t 7 a,b red ${caller.id}');
});

test.each([
  ['vars.T', {}],
  ['vars.T', { vars: { T: ' ' } }],
  ['vars.constructor', { vars: {} }],
  ['claims.T', { vars: { T: 't' } }],
  ['claims.org', { claims: { org: { id: 7 } } }],
  ['claims.groups', { claims: { groups: [] } }],
  ['claims.email', { claims: { email: null } }],
])('refuses %s for a caller with %j', (name, values) => {
  expect(() => header(`\${caller.${name}}`, values)).toThrow(
    `This needs \${caller.${name}}, which the caller key:ann lacks.`,
  );
});

test('a value stays text', async () => {
  const piece = fc.constantFrom('${caller.id}', '${HOME}', '$&', 'x: y', 'é', '张');
  const text = fc.array(piece).map((pieces) => `a${pieces.join('')}`);
  const sent = (T) => Buffer.from(header('${caller.vars.T}', { vars: { T } }), 'latin1').toString();
  await fc.assert(
    fc.property(text, fc.constantFrom('\r\n', '\0'), text, (before, control, after) => {
      expect(sent(before)).toBe(before);
      expect(() => sent(before + control + after)).toThrow('control character');
    }),
    { seed: 1 },
  );
});

test('a variable of a program may hold lines', () => {
  const caller = callerWith({ vars: { PEM: 'é\nb' } });
  expect(fillCallerValues({ KEY: '${caller.vars.PEM}' }, caller, 'env')).toEqual({ KEY: 'é\nb' });
  expect(JSON.stringify(caller)).toBe('{"id":"key:ann"}');
});

test('lists the values that settings name, and refuses mistakes', () => {
  expect(callerValuesIn({ a: '${caller.id}/${caller.id}', b: '$${caller.vars.X}' })).toEqual([
    'caller.id',
  ]);
  for (const name of ['caller.name', 'caller.vars.', 'caller.vars.A:-b', 'caller.claims.a:-b'])
    expect(() => callerValuesIn({ a: `\${${name}}` })).toThrow('is not a caller value');
});
