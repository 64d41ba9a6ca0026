import { expect, it } from 'vitest';
import { HandleStore } from './handles.ts';
import { limitsSchema } from './limits.ts';

function storeOf(limits: object) {
  const part = new HandleStore(limitsSchema.parse(limits)).part<string>();
  return {
    put: (id: string, key: string, bytes = 0) =>
      part.put({ caller: { id } }, key, Math.max(0, bytes - key.length), key),
    kept: (id: string, keys: string) =>
      keys.replace(/./g, (key) => part.get({ caller: { id } }, key) ?? ''),
  };
}

it.each([
  ['number', { handles: 4 }],
  ['size', { handleBytes: 400 }],
])('lets a busy caller push out only its own handles, by %s', (_, limits) => {
  const { put, kept } = storeOf(limits);
  put('quiet', 'q', 100);
  for (const key of 'abcdefgh') put('busy', key, 100);
  expect([kept('quiet', 'q'), kept('busy', 'abcdefgh')]).toEqual(['q', 'fgh']);
  put('late', 'l', 100);
  expect([kept('quiet', 'q'), kept('busy', 'fgh'), kept('late', 'l')]).toEqual(['q', 'gh', 'l']);
});

it('drops the least recently used, and never the handle that it has just given', () => {
  const { put, kept } = storeOf({ handleBytes: 400 });
  put('quiet', 'q', 10);
  for (const key of 'abc') put('busy', key, 100);
  kept('busy', 'a');
  put('large', 'l', 250);
  expect([kept('quiet', 'q'), kept('busy', 'abc'), kept('large', 'l')]).toEqual(['q', 'a', 'l']);
  put('large', 'm', 250);
  expect([kept('quiet', 'q'), kept('busy', 'a'), kept('large', 'lm')]).toEqual(['q', 'a', 'm']);
});

it('stays within its limit under more callers than handles', () => {
  const { put, kept } = storeOf({ handles: 3 });
  const callers = ['a', 'b', 'c', 'd', 'e', 'a'];
  for (const id of callers) put(id, id);
  expect([...new Set(callers)].map((id) => kept(id, id)).join('')).toBe('ade');
});
