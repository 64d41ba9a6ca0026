import type { Documents } from './documents.ts';
import { type Node, isNode, listOf, nodeOf } from './values.ts';

function merge(base: Node, more: Node): Node {
  const merged = { ...base, ...more };
  if (base.required && more.required) {
    merged.required = [...listOf(base.required), ...listOf(more.required)];
  }
  if (base.properties && more.properties) {
    const properties = new Map(Object.entries(nodeOf(base.properties)));
    for (const [name, own] of Object.entries(nodeOf(more.properties))) {
      properties.set(name, properties.has(name) ? { allOf: [properties.get(name), own] } : own);
    }
    merged.properties = Object.fromEntries(properties);
  }
  return merged;
}

/**
 * A schema with its `$ref` and `allOf` merged in. A part in `parents` loses its union: that is the
 * list of subtypes which led here.
 */
export function flatten(
  schema: unknown,
  documents: Documents,
  parents: readonly unknown[] = [],
  merged = new Set<unknown>(),
): Node {
  if (!isNode(schema) || merged.has(schema)) return {};
  if (!schema.$ref && !schema.allOf && !parents.includes(schema)) return schema;
  merged.add(schema);
  const { $ref, allOf, ...own } = schema;
  if (parents.includes(schema)) own.oneOf = own.anyOf = undefined;
  const parts = [typeof $ref === 'string' && documents.target($ref), ...listOf(allOf)];
  return [...parts.map((part) => flatten(part, documents, parents, merged)), own].reduce(merge);
}

/** The alternatives that a flat schema offers. */
export const unionOf = (schema: Node) => listOf(schema.oneOf ?? schema.anyOf);

/** Whether a flat schema stands for a file's bytes. */
export const isFile = (schema: Node) =>
  schema.type === 'file' ||
  schema.format === 'binary' ||
  schema.contentEncoding === 'binary' ||
  (schema.contentMediaType !== undefined && !schema.contentEncoding && schema.type !== 'object');
