const DEEPEST = 1000;

// Every other built-in keeps its content where JSON does not look.
const AS_WRITTEN = new Set(['[object Object]', '[object Array]']);

/**
 * Throws on what JSON would lose or refuse: `NaN` would reach the model as `null`, a `Map` or an
 * `Error` as `{}`, and a `bigint` or a cycle would leave the request unanswered.
 */
export function assertJson(value: unknown, depth = 0): void {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) {
    throw new TypeError(`The answer holds ${value}, which JSON cannot. Return it as a string.`);
  }
  if (typeof value === 'function' && depth === 0) throw new TypeError('The answer is a function.');
  if (typeof value !== 'object' || value === null) return;
  if (value instanceof Error) {
    throw new TypeError(`The answer holds an error. Throw it instead: ${value.message}`);
  }
  if (value instanceof Date && Number.isNaN(value.getTime())) {
    throw new TypeError('The answer holds an invalid Date, which JSON cannot.');
  }
  if ('toJSON' in value && typeof value.toJSON === 'function') return;
  if (depth > DEEPEST) throw new TypeError('The answer contains itself, or is nested too deeply.');
  const tag = Object.prototype.toString.call(value);
  if (!AS_WRITTEN.has(tag)) throw new TypeError(`The answer holds an ${tag}, which JSON cannot.`);
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    assertJson(child, depth + 1);
  }
}

/** A value as JSON text, with nothing lost. */
export function toJson(value: unknown): string {
  assertJson(value);
  return JSON.stringify(value);
}
