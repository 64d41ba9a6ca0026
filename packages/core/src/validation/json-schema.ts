import { type JsonSchema, type Schema, isZod } from '../plugin/schema.ts';

/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const holdsCode = (value: unknown): boolean =>
  typeof value === 'function' ||
  (typeof value === 'object' &&
    value !== null &&
    ('_zod' in value || Object.values(value).some(holdsCode)));

/** Throws on a schema that would be read as JSON Schema with no rules, and let anything pass. */
export function assertSchema(schema: Schema): void {
  if (isZod(schema) ? 'jsonSchema' in schema['~standard'] : !holdsCode(schema)) return;
  throw new TypeError(
    'A schema must be z.object({ … }) of zod 4.2 or later, or plain JSON Schema. ' +
      'A bare { name: z.string() }, zod 3 and zod/mini are neither.',
  );
}

/** A schema as clients see it. Plain JSON Schema passes unchanged. */
export function toJsonSchema(schema: Schema, io: 'input' | 'output'): JsonSchema {
  if (!isZod(schema)) return schema;
  // Converted by the schema's own copy of zod, which holds its descriptions.
  const { $schema: _, ...converted } = schema['~standard'].jsonSchema[io]({
    target: 'draft-2020-12',
    libraryOptions: { unrepresentable: 'any', override: dropSafeIntegerBounds },
  });
  return converted;
}

// zod states these on every integer, and they tell a model nothing.
function dropSafeIntegerBounds({ jsonSchema }: { jsonSchema: JsonSchema }) {
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

/** The alternatives that a schema offers: its union's members, or itself. */
export function branchesOf(schema: unknown): JsonSchema[] {
  if (!isRecord(schema)) return [];
  const union = schema.anyOf ?? schema.oneOf;
  return Array.isArray(union) && !schema.properties ? union.flatMap(branchesOf) : [schema];
}

/** The properties that an object schema names. */
export const propertiesOf = (schema: JsonSchema): JsonSchema =>
  isRecord(schema.properties) ? schema.properties : {};

/** Whether an object schema requires a key. */
export const requires = (schema: JsonSchema, key: PropertyKey): boolean =>
  Array.isArray(schema.required) && schema.required.includes(key);

/** The schemas that may apply one step further into a value. */
export function stepInto(schemas: JsonSchema[], key: PropertyKey): JsonSchema[] {
  return schemas.flatMap((schema) => {
    if (schema.type === 'array') {
      const inTuple: unknown[] = Array.isArray(schema.prefixItems) ? schema.prefixItems : [];
      return branchesOf(inTuple[Number(key)] ?? schema.items);
    }
    const properties = propertiesOf(schema);
    const named = Object.hasOwn(properties, key);
    return branchesOf(named ? properties[String(key)] : schema.additionalProperties);
  });
}
