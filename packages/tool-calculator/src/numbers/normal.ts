// The standard normal distribution, to full relative precision far into its tails.
import { refuse } from '../refusal.ts';
import { Ball, setWorkingDigits, workingDigits } from './ball.ts';
import { type Real, compare, isZero, negate, real, sign, subtract, toBall } from './real.ts';
import { findRoot } from './roots.ts';
import { erf, exp, ln, pi } from './series.ts';

const ONE = new Ball(1n);
const TWO = new Ball(2n);

const density = (z: Ball) => exp(z.times(z).over(-2)).over(pi().times(TWO).sqrt());

/** The area beyond a large `z`. The series diverges, but its next term always bounds its error. */
function farTail(z: Ball): Ball {
  const [square, height] = [z.times(z), density(z)];
  let [total, term] = [ONE, ONE];
  for (let odd = 1n; term.top > -workingDigits(); odd += 2n) {
    term = term.times(new Ball(-odd)).over(square);
    total = total.plus(term);
  }
  return total.widened(term).times(height).over(z);
}

function areaBelow(z: Ball): Ball {
  const digits = workingDigits();
  const lostDigits = Math.ceil(z.estimate() ** 2 / (2 * Math.LN10));
  // So far out that the tail is below every digit, and perhaps below the range of a ball.
  if (lostDigits > 1e6 && z.minus(new Ball(2000n)).sign('the size of an argument') > 0) {
    return ONE.widened(new Ball(1n, 0n, -digits));
  }
  if (lostDigits > digits + 5) {
    const tail = farTail(z.mid < 0n ? z.negated() : z);
    return z.mid < 0n ? tail : ONE.minus(tail);
  }
  // Adding 1 to an erf near -1 cancels that many digits. The error of `z` is kept out of that sum.
  const error = density(z).times(new Ball(0n, z.radius, z.exponent));
  setWorkingDigits(digits + lostDigits + 5);
  try {
    return ONE.plus(erf(z.middle().over(TWO.sqrt())))
      .over(2)
      .widened(error);
  } finally {
    setWorkingDigits(digits);
  }
}

/** The probability of a value up to `z`. */
export const normalCdf = (z: Real): Real => (isZero(z) ? real(1, 2) : areaBelow(toBall(z)));

/** The value up to which the probability is `p`. */
export function normalQuantile(p: Real): Real {
  const side = compare(p, real(1, 2));
  if (side === 0) return real(0);
  if (side > 0) return negate(normalQuantile(subtract(real(1), p)));
  if (sign(p) <= 0) refuse('norminv needs a probability above 0 and below 1.');
  // The logarithm of the area is concave, so Newton's method climbs to the root from its left.
  const target = ln(toBall(p));
  return findRoot((z) => {
    const area = areaBelow(z);
    return { value: ln(area).minus(target), slope: density(z).over(area) };
  }, target.times(TWO).negated().sqrt().negated());
}
