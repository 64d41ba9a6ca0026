// The operators, on every kind of single value and entry by entry on lists.
import { note } from '../notes.ts';
import { power } from '../numbers/powers.ts';
import * as reals from '../numbers/real.ts';
import { isReal, real } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { Complex } from './complex.ts';
import { Quantity, amountIn, commonUnit, product, raise, sum } from './quantity.ts';
import { type Value, mapAmount, toComplex, toQuantity, toReal } from './value.ts';

type Operator = (a: Value, b: Value) => Value;

/** Extends an operator to two lists of one size, and to a list and a single value. */
function entrywise(operator: Operator): Operator {
  const apply: Operator = (a, b) => {
    if (!Array.isArray(a)) return Array.isArray(b) ? b.map((y) => apply(a, y)) : operator(a, b);
    if (!Array.isArray(b)) return a.map((x) => apply(x, b));
    return a.map((x, index) => {
      const y = a.length === b.length ? b[index] : undefined;
      const matches = y !== undefined && Array.isArray(x) === Array.isArray(y);
      return matches ? apply(x, y) : refuse('The lists or matrices differ in size.');
    });
  };
  return apply;
}

const eitherComplex = (a: Value, b: Value) => a instanceof Complex || b instanceof Complex;

export const add = entrywise((a, b) => {
  if (isReal(a) && isReal(b)) return reals.add(a, b);
  if (eitherComplex(a, b)) return toComplex(a, '+').plus(toComplex(b, '+')).narrowed();
  return narrowed(sum(toQuantity(a, '+'), toQuantity(b, '+'), false));
});

export const subtract = entrywise((a, b) => {
  if (isReal(a) && isReal(b)) return reals.subtract(a, b);
  if (eitherComplex(a, b)) return add(a, negate(b));
  return narrowed(sum(toQuantity(a, '-'), toQuantity(b, '-'), true));
});

const narrowed = (quantity: Quantity) => (quantity.unit.size === 0 ? quantity.amount : quantity);

export const multiply = entrywise((a, b) => {
  if (isReal(a) && isReal(b)) return reals.multiply(a, b);
  if (eitherComplex(a, b)) return toComplex(a, '*').times(toComplex(b, '*')).narrowed();
  return product(toQuantity(a, '*'), toQuantity(b, '*'), false);
});

export const divide = entrywise((a, b) => {
  if (isReal(a) && isReal(b)) return reals.divide(a, b);
  if (eitherComplex(a, b)) return multiply(a, toComplex(b, '/').inverse());
  return product(toQuantity(a, '/'), toQuantity(b, '/'), true);
});

export const negate = (value: Value): Value =>
  isReal(value) ? reals.negate(value) : multiply(value, real(-1));

export const modulo = entrywise((a, b) => {
  const divisor = amountIn(toQuantity(b, 'mod'), toQuantity(a, 'mod').unit);
  return mapAmount(a, 'mod', (amount) => {
    const result = reals.modulo(amount, divisor);
    if (reals.sign(amount) * reals.sign(divisor) < 0) note('mod takes the sign of the divisor.');
    return result;
  });
});

export const exponentiate = entrywise((a, b) => {
  if (a instanceof Quantity) return raise(a, toReal(b, 'An exponent'));
  if (!eitherComplex(a, b)) {
    const [base, exponent] = [toReal(a, '^'), toReal(b, 'An exponent')];
    const isEvenRoot = (reals.asRational(exponent)?.d ?? 1n) % 2n === 0n;
    if (!isEvenRoot || reals.sign(base) >= 0) return power(base, exponent);
    note('There is no real answer; this is the principal complex value.');
  }
  return toComplex(a, '^').power(toComplex(b, '^')).narrowed();
});

/** Negative, zero or positive, as `a` is below, at or above `b`. */
export function compare(a: Value, b: Value): number {
  if (isReal(a) && isReal(b)) return reals.compare(a, b);
  const [left, right] = [toQuantity(a, 'A comparison'), toQuantity(b, 'A comparison')];
  const unit = commonUnit(left, right);
  return reals.compare(amountIn(left, unit), amountIn(right, unit));
}

export function equal(a: Value, b: Value): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((x, index) => equal(x, b[index] ?? []));
  }
  if (typeof a === 'boolean' && typeof b === 'boolean') return a === b;
  if (!eitherComplex(a, b)) return compare(a, b) === 0;
  const [x, y] = [toComplex(a, '=='), toComplex(b, '==')];
  return equal([x.re, x.im], [y.re, y.im]);
}

/** The sum of `values`, added in halves so that fractions grow slowly. */
export const total = (values: Value[]): Value => fold(values, add) ?? real(0);

/** Combines `values` pairwise, level by level. */
export function fold(
  values: Value[],
  operator: Operator,
  from = 0,
  to = values.length,
): Value | undefined {
  if (to - from < 2) return values[from];
  const middle = (from + to) >> 1;
  const a = fold(values, operator, from, middle);
  const b = fold(values, operator, middle, to);
  return a === undefined || b === undefined ? undefined : operator(a, b);
}
