import { exp } from '../numbers/powers.ts';
import { PI, multiply, real } from '../numbers/real.ts';
import { Complex } from '../values/complex.ts';
import type { Value } from '../values/value.ts';
import { ELEMENTARY } from './elementary.ts';
import { FINANCE } from './finance.ts';
import { MATRICES } from './matrices.ts';
import { STATISTICS } from './statistics.ts';
import { WHOLE_NUMBERS } from './whole-numbers.ts';

/** Every function by each of its names, in lower case. `name` is its main one. */
export const FUNCTIONS = new Map(
  Object.entries({
    ...ELEMENTARY,
    ...WHOLE_NUMBERS,
    ...STATISTICS,
    ...MATRICES,
    ...FINANCE,
  }).flatMap(([synonyms, definition]) => {
    const names = synonyms.split(' ');
    return names.map((synonym) => [synonym, { ...definition, name: names[0] ?? '' }] as const);
  }),
);

/** Names that have a value unless the expression gives them another. */
export const CONSTANTS = new Map<string, Value>([
  ['pi', PI],
  ['PI', PI],
  ['Pi', PI],
  ['tau', multiply(PI, real(2))],
  ['e', exp(real(1))],
  ['E', exp(real(1))],
  ['i', new Complex(real(0), real(1))],
  ['true', true],
  ['false', false],
  ['thousand', real(1e3)],
  ['million', real(1e6)],
  ['billion', real(1e9)],
  ['trillion', real(1e12)],
]);
