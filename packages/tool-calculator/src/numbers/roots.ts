import { Undecided } from '../refusal.ts';
import { Ball, workingDigits } from './ball.ts';

const MOST_STEPS = 60;

/**
 * The root of a continuous function that has only one. Newton's method finds it from `guess`, and a
 * change of sign across the result proves it.
 */
export function findRoot(curve: (x: Ball) => { value: Ball; slope: Ball }, guess: Ball): Ball {
  const question = 'the value that solves the equation';
  let x = guess.middle();
  for (let count = 0; count < MOST_STEPS; count++) {
    const { value, slope } = curve(x);
    const step = value.over(slope);
    const grain = new Ball(1n, 0n, x.top - workingDigits() + 3);
    if (step.touchesZero() || step.top < grain.top) {
      const { radius, exponent } = grain.widened(step).times(new Ball(100n));
      const margin = new Ball(radius, 0n, exponent).plus(grain);
      const [below, above] = [curve(x.minus(margin)).value, curve(x.plus(margin)).value];
      if (below.sign(question) * above.sign(question) < 0) return x.widened(margin);
      break;
    }
    x = x.minus(step).middle();
  }
  throw new Undecided(question);
}
