import { note } from '../notes.ts';
import { normalCdf, normalQuantile } from '../numbers/normal.ts';
import * as reals from '../numbers/real.ts';
import { real } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import {
  add,
  compare,
  divide,
  exponentiate,
  fold,
  multiply,
  subtract,
  total,
} from '../values/arithmetic.ts';
import { Complex } from '../values/complex.ts';
import { at, dot } from '../values/matrix.ts';
import { type Value, flatten, mapEntries, toList, toReal } from '../values/value.ts';
import { type Definition, type Definitions, binary } from './definition.ts';

function entries(args: Value[], name: string): Value[] {
  const values = flatten(args);
  return values.length > 0 ? values : refuse(`${name} needs at least one value.`);
}

/** A function of values given one by one, or as one list or matrix. */
const summary = (apply: (values: Value[], name: string) => Value): Definition => ({
  least: 1,
  most: Infinity,
  apply(args, name) {
    // Elsewhere, the 1 of `std([2, 4], 1)` or `sum(matrix, 1)` is an option and not a value.
    if (Array.isArray(args[0]) && !args.every((arg) => Array.isArray(arg))) {
      refuse(`${name} takes values or lists, and no options. Put every value in the list.`);
    }
    return apply(entries(args, name), name);
  },
});

const sqrt = (value: Value) => exponentiate(value, real(1, 2));
const mean = (values: Value[]) => divide(total(values), real(values.length));

function deviations(values: Value[]): Value[] {
  if (values.some((value) => value instanceof Complex)) refuse('A spread needs real values.');
  const centre = mean(values);
  return values.map((value) => subtract(value, centre));
}

function variance(values: Value[], ofSample: boolean): Value {
  if (ofSample) {
    if (values.length < 2) refuse('The spread of a sample needs at least two values.');
    note('This is for a sample (n - 1). For a whole population use pvariance or pstdev.');
  }
  const gaps = deviations(values);
  return divide(dot(gaps, gaps), real(values.length - (ofSample ? 1 : 0)));
}

function quantile(values: Value[], share: reals.Real): Value {
  if (reals.sign(share) < 0 || reals.compare(share, real(1)) > 0) {
    refuse('A quantile runs from 0 to 1, and a percentile from 0 to 100.');
  }
  const sorted = values.toSorted(compare);
  const position = reals.multiply(share, real(values.length - 1));
  const index = Number(reals.floor(position));
  const part = reals.subtract(position, real(index));
  const low = at(sorted, index);
  return reals.isZero(part) ? low : add(low, multiply(part, subtract(at(sorted, index + 1), low)));
}

const ranked = (scale: number) =>
  binary((list, share, name) => {
    note("Quantiles interpolate between values, as Excel's PERCENTILE.INC and NumPy do.");
    const values = entries(toList(list, name), name);
    const rank = toReal(share, name);
    // Excel's PERCENTILE runs from 0 to 1, and NumPy's from 0 to 100.
    if (scale > 1 && reals.sign(rank) > 0 && reals.compare(rank, real(1)) < 0) {
      refuse(
        'A percentile below 1 is ambiguous. Write percentile(list, 90) or quantile(list, 0.9).',
      );
    }
    return quantile(values, reals.divide(rank, real(scale)));
  });

function mode(values: Value[]): Value {
  const runs: { value: Value; count: number }[] = [];
  for (const value of values.toSorted(compare)) {
    const last = runs.at(-1);
    if (last && compare(last.value, value) === 0) last.count++;
    else runs.push({ value, count: 1 });
  }
  const most = runs.reduce((best, { count }) => Math.max(best, count), 0);
  const modes = runs.filter(({ count }) => count === most).map(({ value }) => value);
  return modes.length === 1 ? at(modes, 0) : modes;
}

/** A function of a value, or of a value, a mean and a standard deviation. */
const normal = (apply: (x: Value, centre: Value, spread: Value) => Value): Definition => ({
  least: 1,
  most: 3,
  apply(args, name) {
    // A graphing calculator's two arguments are bounds.
    if (args.length === 2) refuse(`Write ${name}(x), or ${name}(x, mean, standard deviation).`);
    const [values = [], centre = real(0), spread = real(1)] = args;
    if (compare(spread, multiply(spread, real(0))) <= 0) refuse('A standard deviation is above 0.');
    note('The probability is that of the left tail: of a value up to x.');
    return mapEntries(values, (x) => apply(x, centre, spread));
  },
});

/** Summaries of lists, and the normal distribution. */
export const STATISTICS: Definitions = {
  sum: summary(total),
  'prod product': summary((values) => fold(values, multiply) ?? real(1)),
  count: summary((values) => real(values.length)),
  min: summary((values) => values.reduce((a, b) => (compare(a, b) <= 0 ? a : b))),
  max: summary((values) => values.reduce((a, b) => (compare(a, b) >= 0 ? a : b))),
  sort: summary((values) => values.toSorted(compare)),
  'mean average avg': summary(mean),
  median: summary((values) => quantile(values, real(1, 2))),
  mode: summary(mode),
  'variance var': summary((values) => variance(values, true)),
  'std stdev stddev': summary((values) => sqrt(variance(values, true))),
  'pvariance varp': summary((values) => variance(values, false)),
  'pstdev stdevp': summary((values) => sqrt(variance(values, false))),
  'quantile quantileseq': ranked(1),
  percentile: ranked(100),
  'corr correlation': binary((a, b, name) => {
    const centred = (list: Value) => deviations(entries(toList(list, name), name));
    const [x, y] = [centred(a), centred(b)];
    return divide(dot(x, y), sqrt(multiply(dot(x, x), dot(y, y))));
  }),
  normcdf: normal((x, centre, spread) =>
    normalCdf(toReal(divide(subtract(x, centre), spread), 'normcdf')),
  ),
  'norminv invnorm': normal((p, centre, spread) =>
    add(centre, multiply(spread, normalQuantile(toReal(p, 'norminv')))),
  ),
  'norm hypot': summary((values) => {
    const sizes = values.map((value) => (value instanceof Complex ? value.abs() : value));
    return sqrt(dot(sizes, sizes));
  }),
};
