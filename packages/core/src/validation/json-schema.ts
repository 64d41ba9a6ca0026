import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type JsonSchema, type Schema, type StandardSchema, isStandard } from '../plugin/schema.ts';

/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const holdsCode = (value: unknown): boolean =>
  typeof value === 'function' ||
  (typeof value === 'object' &&
    value !== null &&
    (isStandard(value as Schema) || Object.values(value).some(holdsCode)));

const isZod4 = (schema: object): schema is z.core.$ZodType => '_zod' in schema;
const describesItself = (schema: StandardSchema): schema is StandardSchemaWithJSON =>
  'jsonSchema' in schema['~standard'];

/** Throws on a schema that clients could not be shown, or that would let anything pass. */
export function assertSchema(schema: Schema): void {
  if (isStandard(schema) ? describesItself(schema) || isZod4(schema) : !holdsCode(schema)) return;
  throw new TypeError(
    'A schema must be z.object({ … }) of zod 4, a Standard Schema that gives its JSON Schema, or ' +
      'plain JSON Schema. A bare { name: z.string() } and zod 3 are none of these. ' +
      "Wrap Valibot's in toStandardJsonSchema().",
  );
}

/** Gives zod/mini, and zod before 4.2, the conversion to JSON Schema that they lack. */
export function describable<Plain extends JsonSchema>(
  schema: StandardSchema | Plain,
): StandardSchemaWithJSON | Plain {
  assertSchema(schema);
  if (!isStandard(schema) || describesItself(schema)) return schema;
  const convert = (io: 'input' | 'output') => () =>
    z.toJSONSchema(schema as object as z.core.$ZodType, {
      io,
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }) {
        // An older copy of zod keeps descriptions in a registry of its own.
        Object.assign(jsonSchema, (zodSchema as { meta?: () => object }).meta?.());
        dropSafeIntegerBounds({ jsonSchema });
      },
    });
  const jsonSchema = { input: convert('input'), output: convert('output') };
  return { '~standard': { ...schema['~standard'], jsonSchema } };
}

/** A schema as clients see it. Plain JSON Schema passes unchanged. */
export function toJsonSchema(schema: Schema, io: 'input' | 'output'): JsonSchema {
  if (!isStandard(schema)) return schema;
  const standard = describable<never>(schema)['~standard'];
  const { $schema: _, ...converted } = standard.jsonSchema[io]({
    target: 'draft-2020-12',
    ...(standard.vendor === 'zod' && {
      libraryOptions: { unrepresentable: 'any', override: dropSafeIntegerBounds },
    }),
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
