import { expect, it } from 'vitest';
import { reachableAt } from './cluster.ts';
import { seal, unseal } from './messages.ts';
import { handleOwner } from './owner.ts';

const HANDLE = `pd_0123abcd_${'x'.repeat(22)}`;

it.each([
  ['http://127.0.0.1:3001/mcp', '10.0.0.5', 'http://127.0.0.1:3001'],
  ['http://0.0.0.0:3001/mcp', '10.0.0.5', 'http://10.0.0.5:3001'],
  ['http://0.0.0.0:80/mcp', '10.0.0.5', 'http://10.0.0.5:80'],
  ['http://[::]:3001/mcp', 'fd00::5', 'http://[fd00::5]:3001'],
  ['http://0.0.0.0:3001/mcp', undefined, undefined],
])('a replica on %s that reaches Redis from %s is at %s', (url, local, expected) => {
  expect(reachableAt(url, local)).toBe(expected);
});

it.each([
  [{ arguments: { cursor: `${HANDLE}.200` } }, '0123abcd'],
  [{ arguments: { name: 'db_query', arguments: `{"cursor": "${HANDLE}"}` } }, '0123abcd'],
  [{ uri: `result://pd_/${HANDLE}` }, '0123abcd'],
  [{ requestState: `${HANDLE.replace('0123', '4567')}~x`, arguments: { a: HANDLE } }, '4567abcd'],
  [{ arguments: { text: 'pd_0123abcd_short', none: null } }, undefined],
])('%j belongs to %s', (params, owner) => {
  expect(handleOwner({ body: { params } })).toBe(owner);
});

it('a message counts only with its own signature', () => {
  const text = seal('secret', { owner: 'a', updated: 'x://1' });
  expect(unseal('secret', text)).toMatchObject({ updated: 'x://1' });
  for (const other of [text.replace('x://1', 'x://2'), text.slice(64), '', 'é'.repeat(70)]) {
    expect(unseal('secret', other)).toBeUndefined();
  }
  expect(unseal('another', text)).toBeUndefined();
});
