import { didYouMean } from '@plugdeck/core';
import { CONSTANTS, FUNCTIONS } from './functions/index.ts';
import { powerMod } from './numbers/integers.ts';
import { asInteger, isReal, parseReal, real, toBall } from './numbers/real.ts';
import { refuse } from './refusal.ts';
import { type Binary, type Node, type Operator, type Program, foldChain } from './syntax/tree.ts';
import * as arithmetic from './values/arithmetic.ts';
import { compare, divide, equal, exponentiate, multiply } from './values/arithmetic.ts';
import { matrixPower } from './values/elimination.ts';
import { isMatrix, matrixProduct } from './values/matrix.ts';
import { convert, oneOf } from './values/quantity.ts';
import { type Powers, combine, findUnit, unitNames } from './values/units.ts';
import { type Value, flatten, mapEntries, toInteger, toQuantity } from './values/value.ts';

type Scope = ReadonlyMap<string, Value>;

const OPERATORS: Record<Exclude<Operator, 'to'>, (a: Value, b: Value) => Value> = {
  '+': arithmetic.add,
  '-': arithmetic.subtract,
  '*': (a, b) => (Array.isArray(a) && Array.isArray(b) ? matrixProduct(a, b) : multiply(a, b)),
  '/': (a, b) => (isMatrix(b) ? refuse('Write a * inv(b), or a ./ b by entry.') : divide(a, b)),
  '^': (a, b) =>
    isMatrix(a) ? matrixPower(a, toInteger(b, 'A matrix power')) : exponentiate(a, b),
  ' ': multiply,
  '.*': multiply,
  './': divide,
  '.^': exponentiate,
  mod: arithmetic.modulo,
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
};

function unknown(name: string, known: string[]): never {
  if (FUNCTIONS.has(name)) refuse(`${name} is a function. Write ${name}(x), or ${name}(x)^2.`);
  if (name === 'j') refuse('Unknown name "j". The imaginary unit is i, and the joule J.');
  if (/^(?:k|M|bn)$/.test(name))
    refuse(`Unknown name "${name}". Write 5 thousand, 5 million or $5${name}.`);
  if (/^tons?$/.test(name)) refuse('"ton" is ambiguous. Write tonne, shortton or longton.');
  if (/^[kKMGT]b$/.test(name)) refuse(`Write ${name.charAt(0)}B for bytes or ${name}it for bits.`);
  if (/^(?:USD|EUR|GBP|JPY|CNY|INR)$/i.test(name))
    refuse('There are no currencies: multiply by a rate.');
  // Any short name is close to some unit, so for those only letter case counts.
  const long = [...known, ...unitNames()].filter(
    (other) => Math.min(other.length, name.length) > 3,
  );
  const lower = name.length > 1 && findUnit(name.toLowerCase()) ? [name.toLowerCase()] : [];
  const guess = didYouMean(name, [...lower, ...long]);
  refuse(
    `Unknown name "${name.slice(0, 40)}".${guess} ` +
      'Variables last for one call, and come first: x = 2; x^2.',
  );
}

/** The unit after "to", just as it was written. */
function targetUnit(node: Node): Powers {
  if (node.kind === 'name') return (oneOf(node.name) ?? unknown(node.name, [])).unit;
  if (node.kind !== 'binary' || !/^[ */^]$/.test(node.operator))
    refuse('"to" needs a unit after it.');
  const { left, operator, right } = node;
  if (operator !== '^')
    return combine(targetUnit(left), targetUnit(right), operator === '/' ? -1 : 1);
  return combine(
    new Map(),
    targetUnit(left),
    Number(toInteger(evaluate(right, new Map()), 'A unit')),
  );
}

function callFunction(name: string, args: () => Value[]): Value {
  const definition = FUNCTIONS.get(name);
  if (!definition) {
    const main = new Set([...FUNCTIONS.values()].map((known) => known.name));
    refuse(
      `Unknown function "${name.slice(0, 40)}". There are: derivative, ${[...main].join(', ')}.`,
    );
  }
  const values = args();
  const { least, most } = definition;
  if (values.length < least || values.length > most) {
    const count =
      most === least ? least : most === Infinity ? `${least} or more` : `${least} to ${most}`;
    refuse(
      `${name} takes ${count} argument(s), not ${values.length}. Every comma starts a new one.`,
    );
  }
  return definition.apply(values, name);
}

const isPowerMod = (node: Binary): node is Binary & { left: Binary } =>
  node.operator === 'mod' && node.left.kind === 'binary' && node.left.operator === '^';

/** `a^b mod m`, without the power, which may be far too large to hold. */
function reducedPower({ left, right }: Binary & { left: Binary }, scope: Scope): Value {
  const [a, b, m] = [
    evaluate(left.left, scope),
    evaluate(left.right, scope),
    evaluate(right, scope),
  ];
  const [base, exponent, modulus] = [a, b, m].map((x) => (isReal(x) ? asInteger(x) : undefined));
  if (base !== undefined && exponent && modulus && exponent > 0n && modulus > 0n) {
    return real(powerMod(base, exponent, modulus));
  }
  if (base && exponent && modulus && exponent < 0n && modulus > 1n) {
    refuse('A negative power with "mod" could mean a modular inverse, which is not calculated.');
  }
  return arithmetic.modulo(OPERATORS['^'](a, b), m);
}

/**
 * `0.08 - 2%` is more likely 6% than 98% of 0.08, and `1.05^20 - 100%` a gain and not zero. `factor`
 * is the `1 - 2%` that a share would multiply `left` by.
 */
function refuseRate(left: Value, factor: Value) {
  const takesAll = isReal(factor) && asInteger(factor) === 0n;
  const mayBeRate = (x: Value) =>
    isReal(x) && asInteger(x) !== 1n && (takesAll || Math.abs(toBall(x).estimate()) < 2);
  if (!flatten([left]).some(mayBeRate)) return;
  refuse(
    'The number before that percentage may be a rate, so it could mean points or a share. ' +
      'Write a + 0.05 for points, or a * (1 + 5%) for a share.',
  );
}

function evaluateChain(node: Binary, scope: Scope): Value {
  if (isPowerMod(node)) return reducedPower(node, scope);
  const step = (left: Value, { operator, right, relative }: Binary) => {
    if (operator !== 'to') {
      const value = evaluate(right, scope);
      if (relative === 'to any number') refuseRate(left, value);
      return OPERATORS[operator](left, value);
    }
    const unit = targetUnit(right);
    if (unit.size === 0) refuse('The units after "to" cancel out.');
    return mapEntries(left, (entry) => convert(toQuantity(entry, '"to"'), unit));
  };
  return foldChain(
    node,
    (first) => evaluate(first, scope),
    step,
    (link) => !isPowerMod(link),
  );
}

function evaluate(node: Node, scope: Scope): Value {
  switch (node.kind) {
    case 'number':
      return parseReal(node.text);
    case 'name': {
      const value = scope.get(node.name) ?? CONSTANTS.get(node.name) ?? oneOf(node.name);
      return value ?? unknown(node.name, [...scope.keys(), ...CONSTANTS.keys()]);
    }
    case 'negative':
      return arithmetic.negate(evaluate(node.operand, scope));
    case 'percent':
      return divide(evaluate(node.operand, scope), real(100));
    case 'factorial':
      return callFunction('factorial', () => [evaluate(node.operand, scope)]);
    case 'binary':
      return evaluateChain(node, scope);
    case 'call':
      return callFunction(node.name, () => node.args.map((arg) => evaluate(arg, scope)));
    case 'list': {
      const items = node.items.map((item) => evaluate(item, scope));
      flatten(items); // Refuses a list of lists that is over the limit in all.
      return items;
    }
    case 'derived':
      if (Array.isArray(evaluate(node.from, scope)) && node.from.kind !== 'list') {
        refuse('A derivative cannot calculate with lists or matrices.');
      }
      return evaluate(node.formula, scope);
  }
}

/** The value of a program, at the current working precision. */
export function run({ assignments, result }: Program): Value {
  const scope = new Map<string, Value>();
  for (const { name, value } of assignments) scope.set(name, evaluate(value, scope));
  return evaluate(result, scope);
}
