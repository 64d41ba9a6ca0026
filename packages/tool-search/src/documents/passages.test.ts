import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { passagesOf } from './passages.ts';

const outline = (text) => [...passagesOf(text, true)].map(({ line, heading }) => [line, heading]);

test.each([
  [
    '# A\nx\n### B\nx\n## C ##\nx',
    [
      [1, 'A'],
      [3, 'A > B'],
      [5, 'A > C'],
    ],
  ],
  [
    'A\n===\nx\n\nB\n---\nx',
    [
      [1, 'A'],
      [5, 'A > B'],
    ],
  ],
  [
    '# A\n````sh\n```\n# comment\n````\n#tag\n# C#\nx',
    [
      [1, 'A'],
      [7, 'C#'],
    ],
  ],
  [
    '--- \ntitle: "T" \n# comment\n---\nx\n## [B](b.md)\nx',
    [
      [1, 'T'],
      [6, 'T > B'],
    ],
  ],
  ['# A\n\n## B\nx', [[1, 'A > B']]],
  [
    '# A\n- ```sh\n  # comment\n  ```\n1. ~~~\n   never closed\n# B\nx',
    [
      [1, 'A'],
      [7, 'B'],
    ],
  ],
  ['- item\n---\nx', [[1, '']]],
])('outlines %j', (text, expected) => {
  expect(outline(text)).toEqual(expected);
});

test('passages are short, lose nothing, and start where they say', async () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '# ',
    '```',
    '---',
    'word ',
    '😀'.repeat(401),
    '北京。',
  );
  const holds = (text) => {
    const passages = [...passagesOf(text, true)];
    for (const { offset, line, text: passage } of passages) {
      expect(text.startsWith(passage, offset)).toBe(true);
      expect(line).toBe(text.slice(0, offset).split('\n').length);
      expect(passage.length).toBeLessThanOrEqual(1200);
      expect(passage).not.toMatch(/\p{Surrogate}/u);
    }
    const joined = passages.map((passage) => passage.text).join('');
    expect(joined.replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
  };
  await fc.assert(fc.property(fc.string({ unit: piece, maxLength: 60, size: 'max' }), holds), {
    seed: 1,
  });
});
