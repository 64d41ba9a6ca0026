import { note } from '../notes.ts';
import { writeReal } from '../numbers/digits.ts';
import { power } from '../numbers/powers.ts';
import { presentValue, rateOfReturn } from '../numbers/rate-of-return.ts';
import {
  type Real,
  add,
  asInteger,
  compare,
  divide,
  isZero,
  multiply,
  negate,
  real,
  subtract,
  toBall,
} from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { type Value, flatten, mapEntries, toReal } from '../values/value.ts';
import type { Definition, Definitions } from './definition.ts';

const [ZERO, ONE] = [real(0), real(1)];
const SIGNS = 'As in a spreadsheet, money paid out is negative and money received is positive.';

function toRate(value: Value, name: string): Real {
  const rate = toReal(value, name);
  if (compare(rate, real(-1)) <= 0) refuse(`${name} needs a rate above -100%.`);
  if (compare(rate, ONE) >= 0)
    note('That rate is 100% or more a period. Five percent is 5% or 0.05.');
  return rate;
}

function toFlows(values: Value[], name: string): Real[] {
  const flows = flatten(values).map((flow) => toReal(flow, name));
  return flows.length > 0 ? flows : refuse(`${name} needs cash flows.`);
}

/** What 1 at the start, and 1 paid in each period, have grown to at the end. */
interface Growth {
  once: Real;
  regular: Real;
}

/** Solves `pv × once + pmt × regular + fv = 0` for one amount, given the other two. */
const annuity = (
  amounts: string,
  solve: (growth: Growth, a: Real, b: Real) => Real,
): Definition => ({
  least: 3,
  most: 5,
  apply([rates = [], ...rest], name) {
    const [periods = ZERO, a = ZERO, b = ZERO, type = ZERO] = rest.map((arg) => toReal(arg, name));
    const isEarly = asInteger(type) === 1n;
    if (!isEarly && !isZero(type)) {
      refuse(
        `The fifth argument of ${name} is 0 for payments at each period's end, or 1 for its start.`,
      );
    }
    note(
      `${name}(rate per period, periods, ${amounts}), with payments at the ${isEarly ? 'start' : 'end'} of each period. ${SIGNS}`,
    );
    return mapEntries(rates, (entry) => {
      const rate = toRate(entry, name);
      const once = power(add(ONE, rate), periods);
      const late = isZero(rate) ? periods : divide(subtract(once, ONE), rate);
      return negate(
        solve({ once, regular: isEarly ? multiply(late, add(ONE, rate)) : late }, a, b),
      );
    });
  },
});

function netPresentValue([rates = [], ...rest]: Value[], name: string): Value {
  const flows = toFlows(rest, name);
  note(`The first cash flow is discounted by one period. ${SIGNS}`);
  return mapEntries(rates, (entry) => {
    const rate = toRate(entry, name);
    const undiscounted = presentValue(flows, rate);
    const { text } = writeReal(toBall(undiscounted), { digits: 15, final: true });
    note(`If the first cash flow is today, as in NumPy, multiply by 1 + rate: about ${text}.`);
    return divide(undiscounted, add(ONE, rate));
  });
}

function internalRate(args: Value[], name: string): Value {
  if (Array.isArray(args[0]) && args.length > 1) refuse('irr takes only cash flows, and no guess.');
  note(`The rate is per period: 0.1 is 10%. ${SIGNS}`);
  return rateOfReturn(toFlows(args, name));
}

/** The time value of money, with a spreadsheet's arguments and signs. */
export const FINANCE: Definitions = {
  pmt: annuity('pv, fv', ({ once, regular }, pv, fv) =>
    divide(add(multiply(pv, once), fv), regular),
  ),
  pv: annuity('pmt, fv', ({ once, regular }, pmt, fv) =>
    divide(add(multiply(pmt, regular), fv), once),
  ),
  fv: annuity('pmt, pv', ({ once, regular }, pmt, pv) =>
    add(multiply(pmt, regular), multiply(pv, once)),
  ),
  npv: { least: 2, most: Infinity, apply: netPresentValue },
  irr: { least: 1, most: Infinity, apply: internalRate },
};
