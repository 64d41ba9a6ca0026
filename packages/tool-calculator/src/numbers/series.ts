// Functions of balls. Each sums a series and adds the size of the rest to the radius.
import { Undecided } from '../refusal.ts';
import { Ball, MAX_EXPONENT, outOfRange, workingDigits } from './ball.ts';

const whole = (n: number | bigint) => new Ball(BigInt(n));

/**
 * Sums terms until they stop mattering. From term number `settled` on, each must be at most half
 * the one before, so that the last term bounds all the rest.
 */
function sum(first: Ball, next: (term: Ball, index: number) => Ball, settled = 1): Ball {
  let [total, term] = [first, first];
  for (let index = 1; ; index++) {
    term = next(term, index);
    total = total.plus(term);
    if (index >= settled && term.top <= total.top - workingDigits()) return total.widened(term);
  }
}

/** Makes sure that an argument is as small as a series needs, error included. */
function within(limit: number, x: Ball): Ball {
  const [low, high] = x.times(whole(10)).floors();
  if (low < -limit * 10 || high >= limit * 10 || high - low > 1n) {
    throw new Undecided('the value of a function whose argument is too large or too uncertain');
  }
  return x;
}

/** `x + s x³/3 + x⁵/5 + …`: atanh for `s` = 1, atan for -1. Needs `|x|` below 0.7. */
function oddSeries(x: Ball, s: 1 | -1): Ball {
  const square = within(0.7, x).times(x).times(whole(s));
  let power = x;
  return sum(x, (_, index) => (power = power.times(square)).over(2 * index + 1));
}

function constant(compute: () => Ball): () => Ball {
  let known: { digits: number; value: Ball } | undefined;
  return () => {
    if (known?.digits !== workingDigits()) known = { digits: workingDigits(), value: compute() };
    return known.value;
  };
}

const arc = (times: number, n: number, s: 1 | -1) =>
  oddSeries(whole(1).over(n), s).times(whole(times));

/** Machin's formula. */
export const pi = constant(() => arc(16, 5, -1).minus(arc(4, 239, -1)));
const ln10 = constant(() => arc(6, 3, 1).plus(arc(2, 9, 1)));

export function exp(x: Ball): Ball {
  if (Math.abs(x.estimate()) > MAX_EXPONENT * 2.3 && x.sign('the size of a power')) outOfRange();
  const tens = Math.round(x.estimate() / Math.LN10);
  const small = within(4, x.minus(ln10().times(whole(tens)))).over(256);
  let result = sum(whole(1), (term, index) => term.times(small).over(index));
  for (let step = 0; step < 8; step++) result = result.times(result);
  return result.times(new Ball(1n, 0n, tens));
}

/** `x` is positive. */
export function ln(x: Ball): Ball {
  const digits = x.mid.toString();
  const tens = x.exponent + digits.length - (digits < '3' ? 1 : 0);
  const root = new Ball(x.mid, x.radius, x.exponent - tens).sqrt().sqrt();
  const series = oddSeries(root.minus(whole(1)).over(root.plus(whole(1))), 1);
  return series.times(whole(8)).plus(ln10().times(whole(tens)));
}

export function sin(x: Ball): Ball {
  const [halfTurns] = x
    .over(pi())
    .plus(new Ball(5n, 0n, -1))
    .floors();
  const y = within(2, x.minus(pi().times(whole(halfTurns))));
  const square = y.times(y).negated();
  const result = sum(y, (term, index) => term.times(square).over(2 * index * (2 * index + 1)));
  return halfTurns % 2n === 0n ? result : result.negated();
}

export function atan(x: Ball): Ball {
  const halve = (t: Ball) => t.over(t.times(t).plus(whole(1)).sqrt().plus(whole(1)));
  return oddSeries(halve(halve(halve(x))), -1).times(whole(8));
}

export function erf(x: Ball): Ball {
  const square = x.times(x);
  const digits = workingDigits();
  // Past this, 1 - |erf x| < exp(-x²) is below the last digit.
  if (square.minus(whole(Math.ceil(digits * 2.31))).sign('the size of an argument') > 0) {
    return whole(x.sign('the sign of an argument')).widened(new Ball(1n, 0n, -digits));
  }
  const twice = square.plus(square);
  const next = (term: Ball, index: number) => term.times(twice).over(2 * index + 1);
  const series = sum(x, next, Number(twice.floors()[1]) + 1);
  return series.times(whole(2)).over(exp(square).times(pi().sqrt()));
}

/** Takes one multiplication for each unit of `|x|`. */
export function gamma(x: Ball): Ball {
  const steps = Number(x.floors()[0]) - 1;
  const base = within(3, x.minus(whole(steps)));
  // The integral up to `cut` is a series; the rest is below cut² e^-cut, under the last digit.
  const cut = Math.ceil(workingDigits() * 2.31) + 20;
  const next = (term: Ball, index: number) => term.times(whole(cut)).over(base.plus(whole(index)));
  const scale = exp(base.times(ln(whole(cut))).minus(whole(cut)));
  let result = sum(whole(1).over(base), next, 2 * cut)
    .times(scale)
    .widened(new Ball(1n, 0n, -workingDigits()));
  for (let step = 0; step < steps; step++) result = result.times(base.plus(whole(step)));
  for (let step = -1; step >= steps; step--) result = result.over(base.plus(whole(step)));
  return result;
}

/** `x ^ n` by repeated squaring. */
export function integerPower(x: Ball, n: bigint): Ball {
  if (n < 0n) return whole(1).over(integerPower(x, -n));
  let result = whole(1);
  for (const bit of n.toString(2)) {
    result = result.times(result);
    if (bit === '1') result = result.times(x);
    // An error as large as the value would soon look like an overflow.
    if (result.radius > 0n && result.top > 1e6) result.sign('the size of a power');
  }
  return result;
}
