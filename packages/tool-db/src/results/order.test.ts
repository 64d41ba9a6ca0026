import { expect, test } from 'vitest';
import { sortRows } from './order.ts';

const sorted = (cells, type, direction) =>
  sortRows(
    cells.map((cell) => [cell]),
    0,
    type,
    direction,
  ).flat();

test('sorts numbers by digits that a double lacks, with NULL last either way', () => {
  const rising = [
    '-Infinity',
    '-0.10000000000000000002',
    '-0.1',
    9,
    '10.5',
    '9007199254740992',
    '9007199254740993',
    'NaN',
  ];
  const mixed = [null, ...rising.toReversed()];
  expect(sorted(mixed, 'numeric', 1)).toEqual([...rising, null]);
  expect(sorted([null, ...rising], 'numeric', -1)).toEqual([...rising.toReversed(), null]);
});

test('sorts digits in a text column as text', () => {
  const cut = { cut: 'ab', bytes: 9 };
  expect(sorted(['b', '9', cut, '10'], 'text', 1)).toEqual(['10', '9', cut, 'b']);
});
