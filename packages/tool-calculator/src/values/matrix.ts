import { Undecided, refuse } from '../refusal.js';
import { Ball } from '../numbers/ball.js';
import * as reals from '../numbers/real.js';
import { type Real, real } from '../numbers/real.js';
import { multiply, total } from './arithmetic.js';
import { type Value, checkEntries, toReal } from './value.js';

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

/** The first row from `from` on whose entry in `column` is certainly not zero. */
function findPivot(rows: Real[][], from: number, column: number): number {
  let doubtful = false;
  for (let index = from; index < rows.length; index++) {
    const entry = at(at(rows, index), column);
    if (entry instanceof Ball && entry.touchesZero()) doubtful = true;
    else if (!reals.isZero(entry)) return index;
  }
  if (doubtful) throw new Undecided('whether the matrix is singular');
  return -1;
}

/**
 * Gauss-Jordan elimination on the first `width` columns, in Bareiss's fraction-free form: whole
 * numbers stay whole, which spares a gcd for each entry. `rest` holds the columns after those.
 */
export function eliminate(matrix: Value[][], width: number, user: string) {
  const rows = matrix.map((row) => row.map((entry) => toReal(entry, user)));
  let previous: Real = real(1);
  let [rank, sign] = [0, 1];
  for (let column = 0; column < width; column++) {
    const found = findPivot(rows, rank, column);
    if (found < 0) continue;
    const lead = at(rows, found);
    const pivot = at(lead, column);
    if (found !== rank) sign = -sign;
    rows[found] = at(rows, rank);
    rows[rank] = lead;
    // Rows above the pivot matter only to the columns on the right.
    for (const row of rows.slice(lead.length > width ? 0 : rank)) {
      if (row === lead) continue;
      for (let j = column + 1; j < row.length; j++) {
        const taken = reals.multiply(at(row, column), at(lead, j));
        row[j] = reals.divide(reals.subtract(reals.multiply(pivot, at(row, j)), taken), previous);
      }
    }
    previous = pivot;
    rank++;
  }
  return {
    rank,
    determinant: reals.multiply(previous, real(rank === width ? sign : 0)),
    rest: rows.map((row) => row.slice(width).map((entry) => reals.divide(entry, previous))),
  };
}

/** The `x` of `matrix × x = right`. */
export function solve(matrix: Value, right: Value[][], user: string): Value[][] {
  const rows = squareRowsOf(matrix, user);
  if (right.length !== rows.length) refuse(`${user} needs one right-hand value for each row.`);
  const joined = rows.map((row, index) => [...row, ...at(right, index)]);
  const { rank, rest } = eliminate(joined, rows.length, user);
  return rank === rows.length ? rest : refuse('The matrix is singular: it has no inverse.');
}

export const inverse = (matrix: Value) =>
  solve(matrix, identity(squareRowsOf(matrix, 'inv').length), 'inv');

export function matrixPower(matrix: Value, n: bigint): Value {
  const base = n < 0n ? inverse(matrix) : squareRowsOf(matrix, '^');
  let result = identity(base.length);
  for (const bit of (n < 0n ? -n : n).toString(2)) {
    result = rowsOf(matrixProduct(result, result), '^');
    if (bit === '1') result = rowsOf(matrixProduct(result, base), '^');
  }
  return result;
}
