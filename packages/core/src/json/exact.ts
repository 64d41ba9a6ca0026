import { printsAlike, shapeOf } from './shape.ts';

/** A JSON number as it was written. `JSON.stringify` writes that text again. */
export interface ExactNumber {
  readonly rawJSON: string;
}

// TypeScript's library does not describe these yet.
const json = JSON as JSON & {
  rawJSON(text: string): ExactNumber;
  isRawJSON(value: unknown): value is ExactNumber;
};

/** Whether a value is a number that `parseExactJson` kept as text. */
export const isExactNumber = (value: unknown): value is ExactNumber => json.isRawJSON(value);

const keepDigits = (_key: string, value: unknown, { source = '' } = {}) =>
  typeof value === 'number' && !printsAlike(source) ? json.rawJSON(source) : value;

/**
 * `JSON.parse`, but a number that a double would change (9007199254740993, 1.10, 1e400, -0) becomes
 * an `ExactNumber`, so that `JSON.stringify` writes every digit again.
 */
export function parseExactJson(text: string, { inexact } = shapeOf(text)): unknown {
  return inexact ? JSON.parse(text, keepDigits) : JSON.parse(text);
}

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Replaces a container's children. It is copied only if one of them changes. */
export function mapChildren(
  value: unknown,
  map: (child: unknown, key: string) => unknown,
): unknown {
  if (!isContainer(value)) return value;
  let copy: object | undefined;
  for (const key of Object.keys(value)) {
    const child = map(value[key], key);
    if (Object.is(child, value[key])) continue;
    copy ??= Array.isArray(value) ? [...value] : { ...value };
    Reflect.set(copy, key, child);
  }
  return copy ?? value;
}

/** A value with each `ExactNumber` as the nearest double. `each` hears their texts. */
export function withDoubles<Value>(value: Value, each?: (literal: string) => void): Value {
  if (!isContainer(value)) return value;
  if (!isExactNumber(value)) return mapChildren(value, (one) => withDoubles(one, each)) as Value;
  each?.(value.rawJSON);
  return Number(value.rawJSON) as Value;
}

/** Undoes `withDoubles(exact)`, for each number in `value` that has not been changed since. */
export function withDigits<Value>(value: Value, exact: unknown): Value {
  if (isExactNumber(exact)) return (value === Number(exact.rawJSON) ? exact : value) as Value;
  if (!isContainer(exact)) return value;
  return mapChildren(value, (child, key) => withDigits(child, exact[key])) as Value;
}
