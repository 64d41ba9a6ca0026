import { refuse } from '../refusal.ts';
import { Ball } from './ball.ts';
import { type Real, add, divide, isZero, parseReal, real, sign, subtract, toBall } from './real.ts';
import { findRoot } from './roots.ts';

const ONE = real(1);

/** The worth of `flows`, one a period, at the time of the first. */
export const presentValue = (flows: Real[], rate: Real) =>
  flows.reduceRight((later, flow) => add(flow, divide(later, add(ONE, rate))), real(0));

function signChanges(values: Real[]): number {
  const signs = values.map((value) => sign(value)).filter(Boolean);
  return signs.filter((own, index) => index > 0 && own !== signs[index - 1]).length;
}

function runningTotals(flows: Real[]): Real[] {
  let total: Real = real(0);
  return flows.map((flow) => (total = add(total, flow)));
}

/** A bound on how many rates give a present value of zero. A bound of 0 or 1 is the count itself. */
function mostRates(flows: Real[]): number {
  // Running totals bound the positive rates, and from the other end the negative ones (Norstrøm).
  const [forward, backward] = [runningTotals(flows), runningTotals(flows.toReversed())];
  const atZero = sign(forward.at(-1) ?? ONE) === 0;
  const bound = atZero ? Infinity : signChanges(forward) + signChanges(backward);
  // Descartes' rule of signs. A factor of 1 + x adds no positive root, and often sharpens it.
  let terms = flows;
  while (Math.min(bound, signChanges(terms)) > 1 && terms.length < 400) {
    const shifted = [real(0), ...terms];
    terms = [...terms, real(0)].map((term, index) => add(term, shifted[index] ?? real(0)));
  }
  return Math.min(bound, signChanges(terms));
}

/** The one rate above -100% at which `flows` have a present value of zero. */
export function rateOfReturn(flows: Real[]): Real {
  if (signChanges(flows) === 0) refuse('irr needs both a negative and a positive cash flow.');
  const rates = mostRates(flows);
  if (rates === 0) refuse('No rate gives these cash flows a present value of zero.');
  if (rates > 1) {
    refuse(
      'These cash flows change sign more than once, and may have several rates of return or none. Compare npv at several rates.',
    );
  }
  // Their worth at the end is a polynomial in the growth, 1 + rate.
  const balls = flows.map(toBall);
  const worth = (growth: Ball) => {
    let [value, slope] = [new Ball(0n), new Ball(0n)];
    for (const flow of balls)
      [value, slope] = [value.times(growth).plus(flow), slope.times(growth).plus(value)];
    return { value, slope };
  };
  const growthAt = (logarithm: number) => toBall(parseReal(Math.exp(logarithm).toExponential()));
  const startsNegative = flows.map((flow) => sign(flow)).find(Boolean) === -1;
  let [low, high] = [-700, 700];
  while (high - low > 1e-10) {
    const between = (low + high) / 2;
    if (worth(growthAt(between)).value.mid < 0n === startsNegative) high = between;
    else low = between;
  }
  const growth = findRoot(worth, growthAt(low));
  const round = subtract(parseReal(growth.estimate().toExponential(11)), ONE);
  return flows.length < 1000 && isZero(presentValue(flows, round)) ? round : subtract(growth, ONE);
}
