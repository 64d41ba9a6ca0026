import { isRecord } from '@plugdeck/core/host';

/** The value at a path in parsed data. */
export const valueAt = (data: unknown, path: string[]): unknown =>
  path.reduce((at, key) => (isRecord(at) && Object.hasOwn(at, key) ? at[key] : undefined), data);

/** The object at a path, or an empty one. */
export function recordAt(data: unknown, path: string[]): Record<string, unknown> {
  const value = valueAt(data, path);
  return isRecord(value) ? value : {};
}

/** A copy of `data` with one value set, or removed with `undefined`. */
export function withValue(data: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const changed = { ...recordAt(data, []), [key]: withValue(valueAt(data, [key]), rest, value) };
  return Object.fromEntries(Object.entries(changed).filter(([, one]) => one !== undefined));
}
