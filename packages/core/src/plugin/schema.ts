import type { StandardSchemaV1 } from '@modelcontextprotocol/server';

/** A JSON Schema document. */
export type JsonSchema = Record<string, unknown>;

/**
 * A schema of zod or any other Standard Schema library. The type is only a shape, so the library
 * may be a plugin's own copy, of any version.
 */
export type StandardSchema<Value = unknown> = StandardSchemaV1<unknown, Value>;

/** A library's schema, or plain JSON Schema. */
export type Schema = StandardSchema | JsonSchema;

/** The value that a handler receives once `S` has accepted it. */
export type Parsed<S> = S extends StandardSchema<infer Value> ? Value : Record<string, unknown>;

/** A value that `S` accepts. */
export type Accepted<S extends StandardSchema> = StandardSchemaV1.InferInput<S>;

/** Tells a library's schema from plain JSON Schema. */
export function isStandard(schema: Schema): schema is StandardSchema {
  // JSON Schema made by z.toJSONSchema() has this key too, but hidden, and may have been edited.
  const plain = Object.getPrototypeOf(schema) === Object.prototype;
  return plain ? Object.keys(schema).includes('~standard') : '~standard' in schema;
}
