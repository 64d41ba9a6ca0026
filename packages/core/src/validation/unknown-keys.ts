import { nearest } from '../plugin/nearest.ts';
import type { JsonSchema } from '../plugin/schema.ts';
import { isRecord, propertiesOf, stepInto } from './json-schema.ts';

/** What is wrong with one part of a value. */
export interface Issue {
  path: readonly PropertyKey[];
  message: string;
}

/**
 * Finds a key that its schema does not name. zod would drop it, and a dropped filter or setting
 * gives a wrong answer in silence. Plain JSON Schema allows other keys unless it says otherwise, so
 * there (`closed` is false) only the misspelling of an absent key counts.
 */
export function findUnknownKey(
  value: unknown,
  schemas: JsonSchema[],
  closed: boolean,
): Issue | undefined {
  if (typeof value !== 'object' || value === null || schemas.length === 0) return undefined;
  const members = schemas.length > 1 ? schemas.filter((schema) => isTaggedAs(value, schema)) : [];
  const candidates = members.length > 0 ? members : schemas;
  const objects = candidates.filter((schema) => schema.type === 'object');
  for (const [key, child] of Object.entries(value)) {
    if (isRecord(value) && objects.length > 0 && !objects.some((schema) => admits(schema, key))) {
      const known = [...new Set(objects.flatMap((schema) => Object.keys(propertiesOf(schema))))];
      const absent = known.filter((name) => !(name in value));
      const guess = nearest(key, closed ? known : absent);
      if (guess) return { path: [key], message: `unknown name. Did you mean "${guess}"?` };
      if (closed || objects.every((schema) => schema.additionalProperties === false)) {
        return { path: [key], message: `unknown name. Known: ${known.join(', ') || 'none'}.` };
      }
    }
    if (typeof child !== 'object') continue;
    const issue = findUnknownKey(child, stepInto(candidates, key), closed);
    if (issue) return { ...issue, path: [key, ...issue.path] };
  }
  return undefined;
}

/** False for a member of a union that the value's tag, such as `type: "a"`, rules out. */
const isTaggedAs = (value: object, schema: JsonSchema) =>
  Object.entries(propertiesOf(schema)).every(
    ([key, one]) =>
      !(isRecord(one) && 'const' in one && key in value) || one.const === Reflect.get(value, key),
  );

const admits = (schema: JsonSchema, key: string) =>
  !schema.properties ||
  Object.hasOwn(propertiesOf(schema), key) ||
  Boolean(schema.additionalProperties ?? schema.patternProperties ?? schema.allOf);

/** What n8n's agent adds to the arguments of every call. The model can neither see nor omit them. */
const CLIENT_KEYS = ['toolCallId', 'sessionId', 'action', 'chatInput'];

/** A tool's arguments, less the client's own keys that `schema` does not declare. */
export function withoutClientKeys(args: Record<string, unknown>, schema: JsonSchema) {
  if (!CLIENT_KEYS.some((key) => Object.hasOwn(args, key))) return args;
  const declared = Object.keys(propertiesOf(schema));
  const absent = declared.filter((name) => !Object.hasOwn(args, name));
  const isComposed = ['$ref', 'allOf', 'anyOf', 'oneOf', 'if', 'dependentSchemas'].some(
    (key) => key in schema,
  );
  const isFromN8n = 'toolCallId' in args || 'chatInput' in args || args.action === 'sendMessage';
  const isIgnored = (key: string) => {
    if (!CLIENT_KEYS.includes(key) || declared.includes(key)) return false;
    if (isComposed && JSON.stringify(schema).includes(`"${key}":`)) return false;
    // From another client, the key may be data for an open schema, or a misspelt `session_id`.
    return isFromN8n || !(admits(schema, key) || nearest(key, absent));
  };
  return Object.fromEntries(Object.entries(args).filter(([key]) => !isIgnored(key)));
}
