import { TooLarge, Undecided, refuse } from '../refusal.ts';
import { Ball } from './ball.ts';
import { gcd } from './integers.ts';
import { ONE, Rational, ZERO } from './rational.ts';
import * as series from './series.ts';

/** `ratio × √root × π^pi × e^e`: enough to keep `sin(pi)`, `ln(e)` and `sqrt(2)^2` exact. */
export class Exact {
  readonly ratio: Rational;
  readonly root;
  readonly pi;
  readonly e;

  constructor(ratio: Rational, root = 1n, pi = 0n, e = ZERO) {
    this.ratio = ratio;
    this.root = root;
    this.pi = pi;
    this.e = e;
  }

  /** Whether the two differ by a rational factor only. */
  isLike({ root, pi, e }: Exact): boolean {
    return this.root === root && this.pi === pi && this.e.equals(e);
  }
}

/** A real number: exact while that is possible, and after that a ball. */
export type Real = Exact | Ball;

export const isReal = (value: unknown): value is Real =>
  value instanceof Exact || value instanceof Ball;

/** The exact `n / d`. */
export const real = (n: bigint | number, d: bigint | number = 1n) =>
  new Exact(Rational.of(BigInt(n), BigInt(d)));

const UNIT = real(1);
export const PI = new Exact(ONE, 1n, 1n);

export const isZero = (x: Real) => x instanceof Exact && x.ratio.n === 0n;

/** `x` as a fraction, if it is known to be one. */
export const asRational = (x: Real) => (x instanceof Exact && x.isLike(UNIT) ? x.ratio : undefined);

/** `x` as an integer, if it is known to be one. */
export function asInteger(x: Real): bigint | undefined {
  const ratio = asRational(x);
  return ratio?.d === 1n ? ratio.n : undefined;
}

const ratioBall = ({ n, d }: Rational) => (d === 1n ? new Ball(n) : new Ball(n).over(new Ball(d)));

export function toBall(x: Real): Ball {
  if (x instanceof Ball) return x;
  let ball = ratioBall(x.ratio);
  if (x.root !== 1n) ball = ball.times(new Ball(x.root).sqrt());
  if (x.pi !== 0n) ball = ball.times(series.integerPower(series.pi(), x.pi));
  if (x.e.n !== 0n) ball = ball.times(series.exp(ratioBall(x.e)));
  return ball;
}

/** The result of `compute`, or `undefined` if it is too large to keep exact. */
export function ifItFits<Result>(compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}

/** A numeral of the expression. */
export function parseReal(text: string): Real {
  const exact = ifItFits(() => new Exact(Rational.parse(text)));
  if (exact) return exact;
  const [mantissa = '', exponent] = text.split('e');
  return ratioBall(Rational.parse(mantissa)).times(new Ball(1n, 0n, Number(exponent)));
}

export function add(a: Real, b: Real): Real {
  if (isZero(a)) return b;
  if (isZero(b)) return a;
  if (a instanceof Exact && b instanceof Exact && a.isLike(b)) {
    const ratio = ifItFits(() => a.ratio.plus(b.ratio));
    if (ratio) return ratio.n === 0n ? real(0) : new Exact(ratio, a.root, a.pi, a.e);
  }
  return toBall(a).plus(toBall(b));
}

export const negate = (x: Real): Real =>
  x instanceof Ball ? x.negated() : new Exact(x.ratio.negated(), x.root, x.pi, x.e);

export const subtract = (a: Real, b: Real) => add(a, negate(b));

function exactProduct(a: Exact, b: Exact) {
  const ratio = a.ratio.times(b.ratio);
  if (b.isLike(UNIT)) return new Exact(ratio, a.root, a.pi, a.e);
  const shared = gcd(a.root, b.root);
  const root = (a.root / shared) * (b.root / shared);
  const scaled = shared === 1n ? ratio : ratio.times(Rational.of(shared));
  return new Exact(scaled, root, a.pi + b.pi, a.e.plus(b.e));
}

export function multiply(a: Real, b: Real): Real {
  if (isZero(a) || isZero(b)) return real(0);
  const exact = a instanceof Exact && b instanceof Exact && ifItFits(() => exactProduct(a, b));
  return exact || toBall(a).times(toBall(b));
}

export function divide(a: Real, b: Real): Real {
  if (b instanceof Ball) return multiply(a, new Ball(1n).over(b));
  if (b.isLike(UNIT)) return multiply(a, new Exact(b.ratio.inverse()));
  const ratio = b.ratio.times(Rational.of(b.root)).inverse();
  return multiply(a, new Exact(ratio, b.root, -b.pi, b.e.negated()));
}

/** -1, 0 or 1. `question` names what is undecided if the sign is. */
export function sign(x: Real, question = 'whether a value is above or below zero'): number {
  if (x instanceof Ball) return x.sign(question);
  return x.ratio.n === 0n ? 0 : x.ratio.n < 0n ? -1 : 1;
}

export function compare(a: Real, b: Real): number {
  const [x, y] = [asRational(a), asRational(b)];
  if (!x || !y) return sign(subtract(a, b), 'whether two values are equal or only very close');
  const difference = x.n * y.d - y.n * x.d;
  return difference === 0n ? 0 : difference < 0n ? -1 : 1;
}

export function absolute(x: Real): Real {
  if (x instanceof Ball) return x.mid < 0n ? x.negated() : x;
  return sign(x) < 0 ? negate(x) : x;
}

export function floor(x: Real): bigint {
  const ratio = asRational(x);
  if (ratio) return ratio.floor();
  const [low, high] = toBall(x).floors();
  if (low !== high) throw new Undecided('which way to round a value that lies on a boundary');
  return low;
}

/** The remainder, with the sign of the divisor. */
export function modulo(a: Real, b: Real): Real {
  if (isZero(b)) refuse('The remainder of a division by zero is undefined.');
  const [n, d] = [asInteger(a), asInteger(b)];
  if (n !== undefined && d !== undefined) return real(((n % d) + d) % d);
  return subtract(a, multiply(b, real(floor(divide(a, b)))));
}
