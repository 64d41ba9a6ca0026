import { type Real, asInteger, isReal } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import { Complex } from './complex.ts';
import { Quantity, RADIANS, amountIn } from './quantity.ts';

/** What an expression can come to. A matrix is a list of rows; a string is a numeral like `0xff`. */
export type Value = Real | Quantity | Complex | boolean | string | Value[];

/** The most entries in a list or matrix. */
export const MAX_ENTRIES = 100_000;

function describe(value: Value): string {
  if (Array.isArray(value)) return 'a list';
  if (value instanceof Quantity) return 'a number with a unit';
  if (value instanceof Complex) return 'a complex number';
  return typeof value === 'boolean' ? 'true or false' : 'text';
}

/** `value` as a plain number, for the operation called `user`. */
export const toReal = (value: Value, user: string): Real =>
  isReal(value) ? value : refuse(`${user} needs a plain number, not ${describe(value)}.`);

export const toInteger = (value: Value, user: string): bigint =>
  asInteger(toReal(value, user)) ?? refuse(`${user} needs whole numbers that are known exactly.`);

export const toQuantity = (value: Value, user: string): Quantity =>
  value instanceof Quantity ? value : new Quantity(toReal(value, user));

export const toComplex = (value: Value, user: string): Complex =>
  value instanceof Complex ? value : new Complex(toReal(value, user));

export const toList = (value: Value, user: string): Value[] =>
  Array.isArray(value) ? value : refuse(`${user} needs a list, such as [1, 2, 3].`);

/** An angle in radians. */
export const toRadians = (value: Value, user: string): Real =>
  value instanceof Quantity ? amountIn(value, RADIANS) : toReal(value, user);

/** Applies `change` to a value, or to each entry of a list or matrix. */
export const mapEntries = (value: Value, change: (entry: Value) => Value): Value =>
  Array.isArray(value) ? value.map((entry) => mapEntries(entry, change)) : change(value);

/** Applies `change` to a number's amount, and keeps its unit. */
export function mapAmount(value: Value, user: string, change: (amount: Real) => Real): Value {
  if (value instanceof Quantity) return value.resized(change(value.amount));
  return change(toReal(value, user));
}

/** Refuses a list of `count` entries if that is over the limit. */
export function checkEntries(count: number | bigint): void {
  if (count > MAX_ENTRIES) refuse('A list or matrix may have 100,000 entries at most.');
}

/** The entries of lists and matrices, in one list. */
export function flatten(values: Value[], into: Value[] = []): Value[] {
  for (const value of values) {
    if (Array.isArray(value)) flatten(value, into);
    else checkEntries(into.push(value));
  }
  return into;
}
