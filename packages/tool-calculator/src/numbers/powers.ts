import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';
import { abs, bitLength, integerRoot, splitSquare } from './integers.ts';
import { ONE, Rational } from './rational.ts';
import {
  Exact,
  type Real,
  asInteger,
  asRational,
  divide,
  ifItFits,
  isZero,
  multiply,
  negate,
  real,
  sign,
  subtract,
  toBall,
} from './real.ts';
import * as series from './series.ts';

const HALF = Rational.of(1n, 2n);

export function exp(x: Real): Real {
  const ratio = asRational(x);
  return ratio ? new Exact(ONE, 1n, 0n, ratio) : series.exp(toBall(x));
}

export function ln(x: Real): Real {
  if (sign(x, 'whether the argument of a logarithm is above zero') <= 0) {
    refuse('The logarithm is undefined for zero and has no real value below it.');
  }
  const isPowerOfE = x instanceof Exact && x.ratio.equals(ONE) && x.root === 1n && x.pi === 0n;
  return isPowerOfE ? new Exact(x.e) : series.ln(toBall(x));
}

/** Exact where the answer is a fraction with a small denominator, as for `log(8, 4)`. */
export function log(x: Real, base: Real): Real {
  if (asInteger(base) === 1n) refuse('A logarithm to base 1 is undefined.');
  const result = divide(ln(x), ln(base));
  if (result instanceof Exact || !(x instanceof Exact)) return result;
  const estimate = result.estimate();
  for (let d = 1; d <= 64 && Math.abs(estimate) < 1e7; d++) {
    const n = Math.round(estimate * d);
    if (Math.abs(estimate * d - n) > 1e-7) continue;
    return isZero(subtract(power(base, real(n, d)), x)) ? real(n, d) : result;
  }
  return result;
}

function exactPower({ ratio, root, pi, e }: Exact, n: bigint): Exact {
  const odd = n % 2n !== 0n;
  const squares = Rational.of(root).power((odd ? n - 1n : n) / 2n);
  return new Exact(ratio.power(n).times(squares), odd ? root : 1n, pi * n, e.times(Rational.of(n)));
}

function exactRoot({ ratio, root, pi, e }: Exact, degree: bigint): Exact | undefined {
  if (root !== 1n || pi % degree !== 0n) return undefined;
  const rest = [pi / degree, e.times(Rational.of(1n, degree))] as const;
  const [n, d] = [integerRoot(ratio.n, degree), integerRoot(ratio.d, degree)];
  if (n ** degree === ratio.n && d ** degree === ratio.d) {
    return new Exact(Rational.of(n, d), 1n, ...rest);
  }
  if (degree !== 2n || bitLength(ratio.n * ratio.d) > 256) return undefined;
  const [outside, inside] = splitSquare(ratio.n * ratio.d);
  return new Exact(Rational.of(outside, ratio.d), inside, ...rest);
}

function integerPower(x: Real, n: bigint): Real {
  if (n === 0n) return real(1);
  const exact = x instanceof Exact && ifItFits(() => exactPower(x, n));
  if (exact) return exact;
  if (abs(n) < 1n << 64n) return series.integerPower(toBall(x), n);
  const negative = sign(x) < 0;
  const size = exp(multiply(real(n), ln(negative ? negate(x) : x)));
  return negative && n % 2n !== 0n ? negate(size) : size;
}

export function power(x: Real, exponent: Real): Real {
  if (isZero(x) && isZero(exponent)) note('0^0 is taken as 1.');
  const ratio = asRational(exponent);
  if (ratio?.d === 1n) return integerPower(x, ratio.n);

  const side = sign(x, 'whether the number under a root is above zero');
  if (side === 0) return sign(exponent) > 0 ? x : refuse('Division by zero is undefined.');
  if (side < 0) {
    if (!ratio || ratio.d % 2n === 0n) refuse('That power of a negative number has no real value.');
    note('An odd root of a negative number is the real root.');
    const size = power(negate(x), exponent);
    return ratio.n % 2n === 0n ? size : negate(size);
  }
  if (ratio && x instanceof Exact && ratio.d <= 1000n) {
    const root = ifItFits(() => exactRoot(x, ratio.d));
    if (root) return integerPower(root, ratio.n);
  }
  return ratio?.equals(HALF) ? toBall(x).sqrt() : exp(multiply(exponent, ln(x)));
}

export const sqrt = (x: Real) => power(x, new Exact(HALF));
export const square = (x: Real) => multiply(x, x);
