import type { JsonSchema } from '../plugin/schema.ts';
import { fitsDouble } from './fits-double.ts';
import { branchesOf, isRecord, requires, stepInto } from './json-schema.ts';

/** A number as JSON writes it. */
export const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

function readJson(text: string): unknown {
  try {
    const parsed: unknown = JSON.parse(text);
    const numbers = text
      .replace(/\\./g, '')
      .replace(/"[^"]*"/g, '')
      .match(/-?\d[\d.e+-]*/gi);
    return (numbers ?? []).every(fitsDouble) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** What `value` would be as the type that `schema` asks for, where nothing is lost on the way. */
function readings(value: unknown, schema: JsonSchema): unknown[] {
  const types = [schema.type].flat();
  if (typeof value !== 'string') {
    const exact = Number.isSafeInteger(value) || typeof value === 'boolean';
    return exact && types.includes('string') ? [JSON.stringify(value)] : [];
  }
  const text = value.trim();
  const found: unknown[] = [];
  if (Array.isArray(schema.enum)) {
    const same = (option: unknown) =>
      typeof option === 'string' && option.toLowerCase() === text.toLowerCase();
    found.push(...schema.enum.filter(same));
  }
  if (types.includes('number') || types.includes('integer')) {
    if (NUMBER.test(text) && fitsDouble(text)) found.push(Number(text));
  }
  if (types.includes('boolean') && /^(?:true|false)$/i.test(text)) found.push(/^t/i.test(text));
  if (types.includes('array') || types.includes('object')) {
    const parsed = readJson(text);
    if (types.includes('array') && Array.isArray(parsed)) found.push(parsed);
    if (types.includes('object') && isRecord(parsed)) found.push(parsed);
  }
  return found;
}

/**
 * Mends, in place, the value at `path` that failed validation, if it has exactly one reading. With
 * `dropBlanks`, `null` or `""` for an optional key counts as leaving it out.
 */
export function repair(
  root: unknown,
  schema: JsonSchema,
  path: readonly PropertyKey[],
  dropBlanks: boolean,
): boolean {
  const key = path.at(-1);
  let parent = root;
  let parentSchemas = branchesOf(schema);
  for (const step of path.slice(0, -1)) {
    parent = valueAt(parent, [step]);
    parentSchemas = stepInto(parentSchemas, step);
  }
  if (key === undefined || typeof parent !== 'object' || parent === null) return false;
  const value = valueAt(parent, [key]);
  if (value === null || value === '') {
    const optional = isRecord(parent) && !parentSchemas.some((one) => requires(one, key));
    return dropBlanks && optional && Reflect.deleteProperty(parent, key);
  }
  const found = stepInto(parentSchemas, key).flatMap((one) => readings(value, one));
  const [reading = value] = found;
  // Each member of a union parses a JSON string anew.
  const agree = found.every((other) => JSON.stringify(other) === JSON.stringify(reading));
  return agree && reading !== value && Reflect.set(parent, key, reading);
}

/** The part of a value that a path names. */
export function valueAt(root: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.hasOwn(value, key)
        ? Reflect.get(value, key)
        : undefined,
    root,
  );
}
