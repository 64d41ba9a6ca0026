import type * as z from 'zod';

/** A JSON Schema document. */
export type JsonSchema = Record<string, unknown>;

/** A zod schema, or plain JSON Schema. */
export type Schema = z.ZodType | JsonSchema;

/** The value that a handler receives once `S` has accepted it. */
export type Parsed<S> = S extends z.ZodType ? z.output<S> : Record<string, unknown>;

/** Recognises a schema from any copy of zod 4. */
export function isZod(schema: Schema): schema is z.ZodType {
  return '_zod' in schema;
}
