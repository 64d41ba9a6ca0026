import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withAbsoluteLinks } from './markdown-links.ts';

const resolved = (text) => withAbsoluteLinks(text, 'https://example.com/docs/a');

test.each([
  ['[`b`](b.md) ![c](/c.png "C")', '[`b`](@/docs/b.md) ![c](@/c.png "C")'],
  ['[b](../Tide_(sea)) [c](<c>)', '[b](@/Tide_(sea)) [c](<@/docs/c>)'],
  ['[b]: b#top "B"\n[c]: //example.com/c', '[b]: @/docs/b#top "B"\n[c]: @/c'],
  ['- a\n    - <a href="/b">[c](c)</a>', '- a\n    - <a href="@/b">[c](@/docs/c)</a>'],
  ['```\n[b](b)\n```\n[b](b)', '```\n[b](b)\n```\n[b](@/docs/b)'],
])('resolves %j', (text, expected) => {
  expect(resolved(text)).toBe(expected.replaceAll('@', 'https://example.com'));
});

test.each([
  '[b](#top) [c](mailto:c@example.com) [d](HTTP://example.org)',
  'Call `handlers[0](event)`.\n\n    handlers[0](event)',
  '1. ```js\n   handlers[0](event)\n   ```',
  '[^1]: Ibid.\n[Note]: read this\n\\[1\\](a)',
])('leaves %j', (text) => {
  expect(resolved(text)).toBe(text);
});

test('only ever adds the base', async () => {
  const unit = fc.constantFrom('[', ']', '](', ']: ', ')', '`', '```', '\n', ' ', '- ', 'b');
  const same = (text) => resolved(text).replaceAll('https://example.com/docs/', '') === text;
  const prose = fc.string({ unit, maxLength: 30 }).filter((text) => !/[(:] ?\S*`/.test(text));
  await fc.assert(fc.property(prose, same), { seed: 1, numRuns: 500 });
});
