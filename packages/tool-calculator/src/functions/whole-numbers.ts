import { note } from '../notes.ts';
import { abs, gcd, isPrime, rangeProduct } from '../numbers/integers.ts';
import { power } from '../numbers/powers.ts';
import * as reals from '../numbers/real.ts';
import { type Real, add, floor, negate, real } from '../numbers/real.ts';
import { gamma } from '../numbers/series.ts';
import { refuse } from '../refusal.ts';
import { modulo } from '../values/arithmetic.ts';
import { type Value, flatten, mapAmount, mapEntries, toInteger } from '../values/value.ts';
import { type Definition, type Definitions, binary, each, numeric } from './definition.ts';

const MAX_FACTORS = 100_000;

function factorial(x: Real): Real {
  if (reals.compare(reals.absolute(x), real(MAX_FACTORS)) > 0) {
    refuse('That factorial is too large: the limit is 100000!.');
  }
  const n = reals.asInteger(x);
  if (n === undefined) return gamma(reals.toBall(add(x, real(1))));
  if (n < 0n) refuse('The factorial is undefined for negative integers, as gamma is from 0 down.');
  return real(rangeProduct(1n, n));
}

function choices(ordered: boolean): Definition {
  return binary((total, chosen, name) => {
    const [n, k] = [toInteger(total, name), toInteger(chosen, name)];
    if (n < 0n || k < 0n) refuse(`${name} needs numbers from 0 up.`);
    if (k > n) return real(0);
    const count = ordered || k < n - k ? k : n - k;
    if (count > MAX_FACTORS) refuse(`${name} can choose 100,000 at most.`);
    return real(rangeProduct(n - count + 1n, n) / (ordered ? 1n : rangeProduct(1n, count)));
  });
}

/** A rounding function, with an optional number of decimal places. */
function rounding(toWhole: (x: Real) => bigint): Definition {
  const apply = (value: Value, places: Value, name: string) => {
    const scale = power(real(10), real(toInteger(places, name)));
    const round = (x: Real) => reals.divide(real(toWhole(reals.multiply(x, scale))), scale);
    return mapEntries(value, (entry) => mapAmount(entry, name, round));
  };
  return binary(apply, () => real(0));
}

const symmetric = (toWhole: (x: Real) => bigint) => (x: Real) =>
  reals.toBall(x).mid < 0n ? -toWhole(negate(x)) : toWhole(x);

function nearest(x: Real): bigint {
  if (reals.asRational(x)?.d === 2n) note('round takes halves away from zero.');
  return floor(add(x, real(1, 2)));
}

const folding = (start: bigint, step: (a: bigint, b: bigint) => bigint): Definition => ({
  least: 1,
  most: Infinity,
  apply: (args, name) =>
    real(
      flatten(args)
        .map((arg) => toInteger(arg, name))
        .reduce(step, start),
    ),
});

const inBase = (prefix: string, base: number) =>
  each((value, name) => {
    const n = toInteger(value, name);
    return `${n < 0n ? '-' : ''}${prefix}${abs(n).toString(base)}`;
  });

const bitwise = (apply: (a: bigint, b: bigint) => bigint) =>
  binary((a, b, name) => real(apply(toInteger(a, name), toInteger(b, name))));

/** Rounding, counting and divisibility. */
export const WHOLE_NUMBERS: Definitions = {
  floor: rounding(floor),
  'ceil ceiling': rounding((x) => -floor(negate(x))),
  'trunc fix': rounding(symmetric(floor)),
  round: rounding(symmetric(nearest)),
  mod: binary(modulo),
  'factorial fact': numeric(factorial),
  gamma: numeric((x) => factorial(add(x, real(-1)))),
  'combinations comb combin ncr choose binomial': choices(false),
  'permutations perm permut npr': choices(true),
  gcd: folding(0n, gcd),
  lcm: folding(1n, (a, b) => (a * b === 0n ? 0n : abs(a * b) / gcd(a, b))),
  isprime: each(
    (n, name) =>
      isPrime(toInteger(n, name)) ??
      refuse('That number is very likely prime, but isprime has a proof only below 3.3e24.'),
  ),
  hex: inBase('0x', 16),
  oct: inBase('0o', 8),
  bin: inBase('0b', 2),
  bitand: bitwise((a, b) => a & b),
  bitor: bitwise((a, b) => a | b),
  bitxor: bitwise((a, b) => a ^ b),
};
