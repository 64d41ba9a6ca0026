const DEEPEST = 1000;

/**
 * Throws on what JSON would lose or refuse: `NaN` would reach the model as `null`, a `Map` as `{}`,
 * and a `bigint` or a cycle would leave the request unanswered.
 */
export function assertJson(value: unknown, depth = 0): void {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) {
    throw new TypeError(`The answer holds ${value}, which JSON cannot. Return it as a string.`);
  }
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return;
  if (depth > DEEPEST) throw new TypeError('The answer contains itself, or is nested too deeply.');
  if (value instanceof Map || value instanceof Set || value instanceof Promise) {
    throw new TypeError(`The answer holds a ${value.constructor.name}, which JSON cannot.`);
  }
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    assertJson(child, depth + 1);
  }
}

/** A value as JSON text, with nothing lost. */
export function toJson(value: unknown): string {
  assertJson(value);
  return JSON.stringify(value);
}
