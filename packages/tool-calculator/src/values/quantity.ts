import { note } from '../notes.ts';
import { power } from '../numbers/powers.ts';
import {
  Exact,
  type Real,
  add,
  asRational,
  divide,
  multiply,
  negate,
  real,
  subtract,
  toBall,
} from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { tidyUnit } from './tidy-unit.ts';
import { type Powers, combine, findUnit, measure, samePowers, single, writeUnit } from './units.ts';

/** An amount of a unit. With no unit, it is a plain number on its way through a calculation. */
export class Quantity {
  readonly amount: Real;
  readonly unit: Powers;
  /** It comes from a difference or from other units, and K does not tell it from a temperature. */
  readonly mayBeChange;

  constructor(amount: Real, unit: Powers = new Map(), mayBeChange = false) {
    this.amount = amount;
    this.unit = unit;
    this.mayBeChange = mayBeChange;
  }

  /** The same kind of thing, in another amount. */
  resized(amount: Real): Quantity {
    return new Quantity(amount, this.unit, this.mayBeChange);
  }
}

/** Scales that do not start at zero: their zero in their own degrees, and their unit of change. */
const SCALES = new Map([
  ['degC', { zero: real(27_315, 100), delta: 'deltaC' }],
  ['degF', { zero: real(45_967, 100), delta: 'deltaF' }],
]);

export const RADIANS = single('rad');

const soleName = (unit: Powers) => [...unit].find(([, n]) => n === 1 && unit.size === 1)?.[0] ?? '';
const scaleOf = (unit: Powers) => SCALES.get(soleName(unit));
const isDelta = (unit: Powers) => soleName(unit).startsWith('delta');
const describe = (unit: Powers) => writeUnit(unit) || 'a plain number';

/** One of the unit called `name`, if there is such a unit. */
export function oneOf(name: string): Quantity | undefined {
  const unit = findUnit(name);
  if (unit?.remark) note(unit.remark);
  return unit && new Quantity(real(1), single(unit.name));
}

function ratio(from: Powers, to: Powers): Real {
  const [source, target] = [measure(from), measure(to)];
  if (!samePowers(source.dimensions, target.dimensions)) {
    const hint = [from, to].some((unit) => /^[CF]$/.test(soleName(unit)));
    refuse(
      `The units do not match: ${describe(from)} and ${describe(to)} measure different things.` +
        (hint ? ' For temperatures, write degC and degF.' : ''),
    );
  }
  return divide(source.factor, target.factor);
}

/** The amount of `unit` that `quantity` is. */
export function amountIn({ amount, unit: own, mayBeChange }: Quantity, unit: Powers): Real {
  if (samePowers(own, unit)) return amount;
  const factor = ratio(own, unit);
  const [from, to] = [scaleOf(own), scaleOf(unit)];
  if (isDelta(own)) return multiply(amount, factor);
  if (from && isDelta(unit)) refuse('A temperature is not a difference: subtract another from it.');
  if (to && !from && mayBeChange) {
    refuse(
      'That value could be a temperature or a change in one. ' +
        'Convert a change to deltaC or deltaF. For a temperature, write 0 K + (…).',
    );
  }
  return subtract(multiply(add(amount, from?.zero ?? real(0)), factor), to?.zero ?? real(0));
}

/** The unit to compare in. What may be a change is converted, so that degC and degF refuse it. */
export const commonUnit = (a: Quantity, b: Quantity): Powers =>
  a.mayBeChange && !isDelta(a.unit) ? b.unit : a.unit;

/** The inverse trigonometric functions give plain numbers, which are radians. */
function plainAngle(amount: Real): Quantity {
  const hasPi = amount instanceof Exact && amount.pi > 0n;
  if (!hasPi && Math.abs(toBall(amount).estimate()) > 2 * Math.PI) {
    refuse('That angle could be in degrees or radians. Give it a unit: 45 deg to rad.');
  }
  return new Quantity(amount, RADIANS);
}

/** `rad/s × m` is a speed. `rad/s` alone is not in Hz, and `rpm × m` may be by a circumference. */
function withoutRadians(quantity: Quantity, target: Powers): Quantity {
  const [from, to] = [measure(quantity.unit).dimensions, measure(target).dimensions];
  if (to.has('rad') || !from.has('m')) return quantity;
  const unit = combine(quantity.unit, RADIANS, -(quantity.unit.get('rad') ?? 0));
  return new Quantity(quantity.amount, unit);
}

/** 1 for fuel per distance, -1 for distance per fuel, else 0. A plain area has their dimensions too. */
function fuelDirection(unit: Powers): number {
  const { dimensions } = measure(unit);
  const isRatio = unit.size === 2 || /^(?:mpg|L\/100km)$/.test(soleName(unit));
  const metres = isRatio && dimensions.size === 1 ? dimensions.get('m') : 0;
  return metres === 2 || metres === -2 ? metres / 2 : 0;
}

/** `quantity` in `unit`. A difference of temperatures stays a difference. */
export function convert(quantity: Quantity, unit: Powers): Quantity {
  if (!scaleOf(unit)) refuseScales(...[...unit.keys()].map((name) => single(name)));
  if (quantity.unit.size === 0 && samePowers(measure(unit).dimensions, RADIANS)) {
    return convert(plainAngle(quantity.amount), unit);
  }
  if (fuelDirection(quantity.unit) * fuelDirection(unit) < 0) {
    const inverse = combine(new Map(), quantity.unit, -1);
    return convert(new Quantity(divide(real(1), quantity.amount), inverse), unit);
  }
  const delta = isDelta(quantity.unit) && scaleOf(unit)?.delta;
  const amount = amountIn(withoutRadians(quantity, unit), unit);
  if (!delta && scaleOf(unit) && !scaleOf(quantity.unit)) {
    note('This converts a temperature. Convert a change in one to deltaC or deltaF.');
  }
  const mayBeChange = quantity.mayBeChange || isDelta(quantity.unit);
  return new Quantity(amount, delta ? single(delta) : unit, mayBeChange);
}

/** `a + b` or `a - b`, in the unit of `a`. */
export function sum(a: Quantity, b: Quantity, subtracting: boolean): Quantity {
  const [left, right] = [scaleOf(a.unit), scaleOf(b.unit)];
  const signed = (amount: Real) => (subtracting ? negate(amount) : amount);
  if (left && right && subtracting) {
    note('A difference of temperatures is in deltaC or deltaF.');
    return new Quantity(subtract(a.amount, amountIn(b, a.unit)), single(left.delta));
  }
  const factor = divide(real(1), ratio(a.unit, b.unit));
  if (isDelta(a.unit) && !isDelta(b.unit) && !subtracting) return sum(b, a, false);
  if ((left ?? right) && !samePowers(a.unit, b.unit) && !isDelta(b.unit)) {
    refuse(
      `${describe(b.unit)} could be a temperature or a change in one. ` +
        'Write a change as deltaC or deltaF, or convert both to one scale first.',
    );
  }
  const amount = add(a.amount, signed(multiply(b.amount, factor)));
  return new Quantity(amount, a.unit, a.mayBeChange || (subtracting && !isDelta(b.unit)));
}

function refuseScales(...units: Powers[]) {
  if (units.some(scaleOf)) {
    refuse('degC and degF do not start at zero. In products use K, or deltaC for a change.');
  }
}

function tidy(amount: Real, powers: Powers): Real | Quantity {
  const unit = tidyUnit(powers);
  const scaled = multiply(amount, ratio(powers, unit));
  return unit.size === 0 ? scaled : new Quantity(scaled, unit, true);
}

/** `a × b` or `a / b`. */
export function product(a: Quantity, b: Quantity, dividing: boolean): Real | Quantity {
  const amount = (dividing ? divide : multiply)(a.amount, b.amount);
  if (b.unit.size === 0) return a.resized(amount);
  if (a.unit.size === 0 && !dividing) return b.resized(amount);
  refuseScales(a.unit, b.unit);
  return tidy(amount, combine(a.unit, b.unit, dividing ? -1 : 1));
}

/** `quantity ^ exponent`. */
export function raise(quantity: Quantity, exponent: Real): Real | Quantity {
  refuseScales(quantity.unit);
  const { n, d } = asRational(exponent) ?? refuse('The power of a unit must be a fraction.');
  const divides = (unit: Powers) => [...unit.values()].every((own) => BigInt(own) % d === 0n);
  const unit = divides(quantity.unit) ? quantity.unit : measure(quantity.unit).dimensions;
  if (!divides(unit)) refuse(`${describe(quantity.unit)} has no such root.`);
  const rooted = new Map([...unit].map(([name, own]) => [name, own / Number(d)]));
  return tidy(power(amountIn(quantity, unit), exponent), combine(new Map(), rooted, Number(n)));
}
