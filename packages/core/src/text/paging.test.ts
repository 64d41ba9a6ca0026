import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { textPage } from './paging.ts';

it('pages any text without loss, within the size, and never through a character', async () => {
  const texts = fc.string({ unit: fc.constantFrom('a', ' ', '\n', '. ', '😀'), size: 'medium' });
  await fc.assert(
    fc.property(texts, fc.integer({ min: 2, max: 30 }), (text, size) => {
      const pages = [];
      for (let offset = 0; offset !== undefined;) {
        const { content, next } = textPage(text, offset, size);
        pages.push(content);
        offset = next;
      }
      expect(pages.join('')).toBe(text);
      expect(pages.every((page) => page.length <= size && page.isWellFormed())).toBe(true);
    }),
    { seed: 1 },
  );
});

it('ends at a paragraph rather than a word, and starts at a whole character', () => {
  expect(textPage('one two\n\nsix ten end', 0, 14).content).toBe('one two\n\n');
  expect(textPage('a😀b', 2, 10)).toEqual({ content: '😀b', start: 1, end: 4 });
});
