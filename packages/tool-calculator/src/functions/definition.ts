import type { Real } from '../numbers/real.ts';
import { type Value, mapEntries, toReal } from '../values/value.ts';

/** A function that expressions can call. It gets between `least` and `most` arguments. */
export interface Definition {
  least: number;
  most: number;
  apply(args: Value[], name: string): Value;
}

/** Functions by their names, with a space between synonyms. */
export type Definitions = Record<string, Definition>;

/** A function of one value. */
export const unary = (apply: (value: Value, name: string) => Value): Definition => ({
  least: 1,
  most: 1,
  apply: ([value = []], name) => apply(value, name),
});

/** A function of two values. With a `fallback`, the second is optional. */
export const binary = (
  apply: (a: Value, b: Value, name: string) => Value,
  fallback?: (name: string) => Value,
): Definition => ({
  least: fallback ? 1 : 2,
  most: 2,
  apply: ([a = [], b], name) => apply(a, b ?? fallback?.(name) ?? [], name),
});

/** A function of one value that applies to each entry of a list. */
export const each = (apply: (value: Value, name: string) => Value) =>
  unary((value, name) => mapEntries(value, (entry) => apply(entry, name)));

/** A function of one plain number that applies to each entry of a list. */
export const numeric = (apply: (x: Real, name: string) => Value) =>
  each((value, name) => apply(toReal(value, name), name));
