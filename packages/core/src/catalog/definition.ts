// Plain JavaScript has no compiler to check a definition. A key that is passed over gives wrong
// answers later, and a description of the wrong type makes clients reject the whole list.
import { StartupError } from '../kernel/startup-error.ts';
import { nearest } from '../plugin/nearest.ts';
import { isRecord } from '../validation/json-schema.ts';

/** The `typeof` of each key that a definition may have. */
export type Fields<Definition> = Record<
  keyof Definition,
  'string' | 'number' | 'boolean' | 'function' | 'object' | 'string or URL'
>;

/** The keys that tools, resources and prompts share. */
export const DESCRIBED = {
  name: 'string',
  title: 'string',
  description: 'string',
  icons: 'object',
  _meta: 'object',
  timeoutMs: 'number',
} as const;

// What the SDK calls them.
const SDK_NAMES = new Map([
  ['inputSchema', 'parameters'],
  ['argsSchema', 'parameters'],
  ['outputSchema', 'output'],
]);

// A timer set for longer fires at once.
const LONGEST_MS = 2 ** 31 - 1;

/** Throws unless a definition has a name, its handler, and only known keys of the right type. */
export function checkDefinition(
  kind: 'Tool' | 'Resource' | 'Prompt',
  definition: unknown,
  fields: Record<string, string>,
  handler: string,
): void {
  if (!isRecord(definition) || !definition.name || typeof definition.name !== 'string') {
    throw new StartupError(`add${kind} takes one object: { name, ${handler}, … }.`);
  }
  const { name, timeoutMs } = definition;
  const mistake = (what: string) => new StartupError(`${kind} "${name}" ${what}.`);
  if (typeof definition[handler] !== 'function') throw mistake(`needs "${handler}", a function`);
  for (const [key, value] of Object.entries(definition)) {
    if (!Object.hasOwn(fields, key)) {
      const known = Object.keys(fields);
      const guess = nearest(SDK_NAMES.get(key) ?? key, known);
      const instead = guess ? `Write "${guess}"` : `Known: ${known.join(', ')}`;
      throw mistake(`has the unknown key "${key}". ${instead}`);
    }
    // ArkType's schemas are functions.
    const type = typeof value === 'function' && '~standard' in value ? 'object' : typeof value;
    const fits =
      fields[key] === 'string or URL'
        ? type === 'string' || value instanceof URL
        : value !== null && type === fields[key];
    if (value !== undefined && !fits) {
      throw mistake(`needs "${key}" to be of type ${fields[key]}`);
    }
  }
  if (typeof timeoutMs === 'number' && !(timeoutMs > 0 && timeoutMs <= LONGEST_MS)) {
    throw mistake(`needs a timeoutMs from 1 to ${LONGEST_MS}`);
  }
}
