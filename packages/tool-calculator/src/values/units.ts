import { power } from '../numbers/powers.ts';
import { PI, type Real, divide, multiply, parseReal, real } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { PREFIXES, UNIT_TABLE } from './unit-table.ts';

/** Powers by name, such as `{ m: 1, s: -2 }`. No power is zero. */
export type Powers = ReadonlyMap<string, number>;

/** A unit's size in base units, and those units. */
export interface Measure {
  factor: Real;
  dimensions: Powers;
}

interface Unit extends Measure {
  name: string;
  remark?: string;
}

/** `a × b^exponent`. */
export function combine(a: Powers, b: Powers, exponent = 1): Powers {
  const result = new Map(a);
  for (const [name, own] of b) {
    const total = (result.get(name) ?? 0) + own * exponent;
    if (Math.abs(total) > 100) refuse('The power of a unit must stay within ±100.');
    if (total === 0) result.delete(name);
    else result.set(name, total);
  }
  return result;
}

/** One unit, to the power 1. */
export const single = (name: string): Powers => new Map([[name, 1]]);

export const samePowers = (a: Powers, b: Powers) =>
  a.size === b.size && [...a].every(([name, exponent]) => b.get(name) === exponent);

const units = new Map<string, Unit>();
// Prefixed units that have been used. Prefixes times units bounds it.
const derived = new Map<string, Unit>();
const prefixable = new Map<string, Unit>();

function prefixed(name: string): Unit | undefined {
  const scale = (prefix: string, symbol: string, factor: () => Real, onlyData = false) => {
    const rest = name.slice(prefix.length);
    const unit = name.startsWith(prefix) ? prefixable.get(rest) : undefined;
    if (!unit || (onlyData && !unit.dimensions.has('bit'))) return undefined;
    return { ...unit, name: symbol + unit.name, factor: multiply(unit.factor, factor()) };
  };
  for (const [index, letter] of ['K', 'M', 'G', 'T', 'P', 'E'].entries()) {
    const unit = scale(`${letter}i`, `${letter}i`, () => real(1024n ** BigInt(index + 1)), true);
    if (unit) return { ...unit, remark: undefined };
  }
  for (const [exponent, symbols, word] of PREFIXES) {
    for (const prefix of [word, ...symbols.split('')]) {
      const unit = scale(prefix, symbols.charAt(0), () => parseReal(`1e${exponent}`));
      // "mbps" and "dB" never mean fractions of a bit.
      if (unit && !(exponent < 3 && unit.dimensions.has('bit'))) return unit;
    }
  }
  return undefined;
}

/** The unit that `name` spells, with or without a prefix. */
export function findUnit(name: string): Unit | undefined {
  const unit = units.get(name) ?? derived.get(name) ?? prefixed(name);
  if (unit && !units.has(name)) derived.set(name, unit);
  return unit;
}

/** The size and dimensions of a product of units. */
export function measure(powers: Powers): Measure {
  let result: Measure = { factor: real(1), dimensions: new Map() };
  for (const [name, exponent] of powers) {
    const unit = findUnit(name) ?? refuse(`Unknown unit "${name}".`);
    result = {
      factor: multiply(result.factor, power(unit.factor, real(exponent))),
      dimensions: combine(result.dimensions, unit.dimensions, exponent),
    };
  }
  return result;
}

function define(definition: string): Measure {
  const [fraction = '', ...parts] = definition.split(' ');
  const [top = '', bottom = '1'] = fraction.split('/');
  const powers = parts.filter((part) => part !== 'pi').map((part) => part.split('^'));
  const base = measure(new Map(powers.map(([name = '', exponent = 1]) => [name, +exponent])));
  const size = multiply(divide(parseReal(top), parseReal(bottom)), base.factor);
  return { ...base, factor: parts.includes('pi') ? multiply(size, PI) : size };
}

for (const [names, definition, remark] of UNIT_TABLE) {
  const name = /^[^ (*]+/.exec(names)?.[0] ?? '';
  const base = { factor: real(1), dimensions: single(name) };
  const unit = { name, remark, ...(definition ? define(definition) : base) };
  for (const entry of names.split(' ')) {
    const spelling = entry.replace('*', '');
    for (const form of [spelling.replace('(s)', ''), spelling.replace('(s)', 's')]) {
      units.set(form, unit);
      if (entry.endsWith('*')) prefixable.set(form, unit);
    }
  }
}

/** Every unit's names, without prefixes. */
export const unitNames = () => units.keys();

/** `kg m/s^2`. */
export function writeUnit(powers: Powers): string {
  const part = ([name, exponent]: [string, number]) =>
    exponent === 1 ? name : `${name}^${exponent}`;
  const above = [...powers].filter(([, exponent]) => exponent > 0).map(part);
  if (above.length === 0) return [...powers].map(part).join(' ');
  const below = [...powers].flatMap(([name, exponent]) =>
    exponent < 0 ? [part([name, -exponent])] : [],
  );
  if (below.length === 0) return above.join(' ');
  return `${above.join(' ')}/${below.length > 1 ? `(${below.join(' ')})` : below.join('')}`;
}
