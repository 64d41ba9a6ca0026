import * as reals from '../numbers/real.ts';
import { real } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { multiply, subtract, total } from '../values/arithmetic.ts';
import { eliminate, inverse, solve } from '../values/elimination.ts';
import * as matrix from '../values/matrix.ts';
import { at, isMatrix, rowsOf, squareRowsOf } from '../values/matrix.ts';
import { type Value, checkEntries, toInteger, toList, toReal } from '../values/value.ts';
import { type Definition, type Definitions, binary, unary } from './definition.ts';

function toSize(value: Value, name: string): number {
  const size = toInteger(value, name);
  checkEntries(size);
  return size > 0n ? Number(size) : refuse(`${name} needs a size from 1 up.`);
}

const filled = (entry: number): Definition => ({
  least: 1,
  most: 2,
  apply(args, name) {
    const [height = 1, width] = args.map((arg) => toSize(arg, name));
    const rows = matrix.build(height, width ?? 1, () => real(entry));
    return width === undefined ? rows.flat() : rows;
  },
});

function toVector(value: Value, name: string): Value[] {
  const list = toList(value, name);
  return list.some((entry) => Array.isArray(entry)) ? refuse(`${name} needs flat lists.`) : list;
}

function cross(left: Value, right: Value, name: string): Value {
  const [a, b] = [toVector(left, name), toVector(right, name)];
  if (a.length !== 3 || b.length !== 3) refuse('cross needs two lists of three entries.');
  const term = (i: number, j: number) => multiply(at(a, i % 3), at(b, j % 3));
  return [1, 2, 3].map((i) => subtract(term(i, i + 1), term(i + 1, i)));
}

function sequence(args: Value[], name: string): Value {
  const [from = real(1), to = from, step = real(1)] = args.map((arg) => toReal(arg, name));
  const count = reals.floor(reals.divide(reals.subtract(to, from), step)) + 1n;
  checkEntries(count);
  return Array.from({ length: Math.max(0, Number(count)) }, (_, index) =>
    reals.add(from, reals.multiply(step, real(index))),
  );
}

const column = (value: Value, name: string) => toVector(value, name).map((entry) => [entry]);

/** Linear algebra, and ways to make lists. */
export const MATRICES: Definitions = {
  'det determinant': unary((value, name) => {
    const rows = squareRowsOf(value, name);
    return eliminate(rows, rows.length, name).determinant;
  }),
  rank: unary((value, name) => {
    const rows = rowsOf(value, name);
    return real(eliminate(rows, at(rows, 0).length, name).rank);
  }),
  'inv inverse': unary(inverse),
  'solve lusolve': binary((a, b, name) =>
    isMatrix(b) ? solve(a, rowsOf(b, name), name) : solve(a, column(b, name), name).flat(),
  ),
  transpose: unary((value, name) =>
    isMatrix(value) ? matrix.transpose(rowsOf(value, name)) : column(value, name),
  ),
  trace: unary((value, name) => total(squareRowsOf(value, name).map(at))),
  dot: binary((a, b, name) => matrix.dot(toVector(a, name), toVector(b, name))),
  cross: binary(cross),
  'identity eye': unary((size, name) => matrix.identity(toSize(size, name))),
  ones: filled(1),
  zeros: filled(0),
  seq: { least: 2, most: 3, apply: sequence },
};
