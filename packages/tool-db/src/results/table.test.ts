import { expect, test } from 'vitest';
import { textCell } from './cells.ts';
import { cellMarkdown, fitTable } from './table.ts';

test('values that are easily confused look different', () => {
  const values = [
    0,
    false,
    '',
    ' ',
    '""',
    null,
    'NULL',
    '"NULL"',
    'null',
    'a\nb',
    'a\r\nb',
    'a<br>b',
  ];
  const cut = [{ cut: 'a', bytes: 9 }, 'a…(cut, 9 bytes in all)'];
  const shown = [...values, ...cut].map(cellMarkdown);
  expect(shown.slice(0, 7)).toEqual(['0', 'false', '""', '" "', '"\\\\"\\\\""', 'NULL', '"NULL"']);
  expect(new Set(shown).size).toBe(shown.length);
});

test('a cut never splits a character', () => {
  expect(textCell('a😀b', 2)).toEqual({ cut: 'a', bytes: 6 });
});

test.for([
  [1, 1000, 'x'],
  [1, 1, '\u0001'.repeat(16_000)],
  [40, 1000, '|'.repeat(300)],
  [3, 1000, 'a"b"c"d"e"f"g"h'],
  [9, 1000, 123_456],
  [1600, 3, '\u0001'.repeat(50)],
])('%i columns and %i rows fit one answer', ([width, height, value]) => {
  const columns = Array.from({ length: width }, (_, at) => ({ name: `c${at}`, type: 'text' }));
  const { markdown, ...data } = fitTable(
    columns,
    Array(height).fill(Array(width).fill(value)),
    0,
    1000,
  );
  expect(data.rows.length).toBeGreaterThan(0);
  expect(markdown.length + JSON.stringify(data).length).toBeLessThan(38_100);
});
