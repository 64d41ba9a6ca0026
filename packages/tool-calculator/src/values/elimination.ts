import { Ball } from '../numbers/ball.ts';
import { gcd } from '../numbers/integers.ts';
import * as reals from '../numbers/real.ts';
import { type Real, asInteger, asRational, real } from '../numbers/real.ts';
import { Undecided, refuse } from '../refusal.ts';
import { at, identity, matrixProduct, rowsOf, squareRowsOf } from './matrix.ts';
import { type Value, toReal } from './value.ts';

/** The number that makes every fraction in `row` whole. */
function commonDenominator(row: Real[]): Real {
  const denominators = row.map((entry) => asRational(entry)?.d ?? 1n);
  return real(denominators.reduce((a, b) => (a / gcd(a, b)) * b, 1n));
}

/** Bareiss's step, `(a × b - c × d) / e`. */
type Step = (a: Real, b: Real, c: Real, d: Real, e: Real) => Real;

const anyStep: Step = (a, b, c, d, e) =>
  reals.divide(reals.subtract(reals.multiply(a, b), reals.multiply(c, d)), e);

// In a matrix of whole numbers the division leaves no remainder, which spares a gcd for each entry.
const whole = (x: Real) => asInteger(x) ?? refuse('The matrix is too large to keep exact.');
const wholeStep: Step = (a, b, c, d, e) =>
  real((whole(a) * whole(b) - whole(c) * whole(d)) / whole(e));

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
 * Gauss-Jordan elimination on the first `width` columns, in Bareiss's fraction-free form. `rest`
 * holds the columns after those.
 */
export function eliminate(matrix: Value[][], width: number, user: string) {
  let scale: Real = real(1);
  const rows = matrix.map((values) => {
    const row = values.map((entry) => toReal(entry, user));
    const factor = commonDenominator(row);
    scale = reals.multiply(scale, factor);
    return row.map((entry) => reals.multiply(entry, factor));
  });
  const step = rows.flat().every((entry) => asInteger(entry) !== undefined) ? wholeStep : anyStep;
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
        row[j] = step(pivot, at(row, j), at(row, column), at(lead, j), previous);
      }
    }
    previous = pivot;
    rank++;
  }
  return {
    rank,
    determinant: reals.divide(reals.multiply(previous, real(rank === width ? sign : 0)), scale),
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
