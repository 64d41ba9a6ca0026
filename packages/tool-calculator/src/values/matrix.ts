import { refuse } from '../refusal.ts';
import { real } from '../numbers/real.ts';
import { multiply, total } from './arithmetic.ts';
import { type Value, checkEntries } from './value.ts';

export const isMatrix = (value: Value): value is Value[][] =>
  Array.isArray(value) && value.length > 0 && value.every((row) => Array.isArray(row));

/** The rows of a matrix, all of one length. */
export function rowsOf(value: Value, user: string): Value[][] {
  if (!isMatrix(value)) refuse(`${user} needs a matrix, such as [[1, 2], [3, 4]].`);
  if (value.some((row) => row.length !== value[0]?.length)) refuse('The rows differ in length.');
  return value;
}

export function squareRowsOf(value: Value, user: string): Value[][] {
  const rows = rowsOf(value, user);
  return rows.length === rows[0]?.length ? rows : refuse(`${user} needs a square matrix.`);
}

/** The item at `index`, which the caller knows to be there. */
export function at<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) throw new Error(`No item at ${index}.`);
  return item;
}

export const transpose = (rows: Value[][]) =>
  at(rows, 0).map((_, column) => rows.map((row) => at(row, column)));

/** A matrix whose entries `entry` gives. */
export function build(height: number, width: number, entry: (i: number, j: number) => Value) {
  checkEntries(Math.max(height, height * width));
  return Array.from({ length: height }, (_, i) =>
    Array.from({ length: width }, (_, j) => entry(i, j)),
  );
}

export const identity = (size: number) => build(size, size, (i, j) => real(i === j ? 1 : 0));

export function dot(a: Value[], b: Value[]): Value {
  if (a.length !== b.length) {
    refuse(`The sizes do not fit: a row of ${a.length} meets a column of ${b.length}.`);
  }
  return total(a.map((entry, index) => multiply(entry, at(b, index))));
}

/** The matrix product. A plain list stands for a column on the right, and a row on the left. */
export function matrixProduct(a: Value[], b: Value[]): Value {
  if (!isMatrix(a) && !isMatrix(b)) {
    refuse('The product of two lists is ambiguous. Use dot(a, b), cross(a, b) or a .* b.');
  }
  if (!isMatrix(b)) return rowsOf(a, '*').map((row) => dot(row, b));
  const columns = transpose(rowsOf(b, '*'));
  if (!isMatrix(a)) return columns.map((column) => dot(a, column));
  const rows = rowsOf(a, '*');
  return build(rows.length, columns.length, (i, j) => dot(at(rows, i), at(columns, j)));
}
