import { isRecord } from '../validation/json-schema.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ['string', 'integer', 'boolean'];
const HOLDS_DATA = /^(?:const|default|enum|examples?)$/;
const HOLDS_NAMED_SCHEMAS =
  /^(?:properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

/** The arguments that HTTP clients repeat in `Mcp-Param-*` headers. */
export interface HeaderParameters {
  /** The path of each argument, by its header's name in lower case. */
  paths: Map<string, string[]>;
  /** Whether each mark has a name of its own, and a string, integer or boolean under `properties`. */
  valid: boolean;
}

/** What a tool's schema marks with `x-mcp-header`. */
export function headerParameters(inputSchema: unknown): HeaderParameters {
  const found: HeaderParameters = { paths: new Map(), valid: true };
  const visit = (schema: unknown, path?: string[]) => {
    if (Array.isArray(schema)) for (const branch of schema) visit(branch);
    if (!isRecord(schema)) return;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === 'x-mcp-header') {
        const name = typeof value === 'string' ? value.toLowerCase() : '';
        const usable = path?.length && HEADER_NAME.test(name) && !found.paths.has(name);
        if (usable) found.paths.set(name, path);
        if (!usable || !HEADER_TYPES.includes(schema.type)) found.valid = false;
      } else if (HOLDS_NAMED_SCHEMAS.test(keyword)) {
        for (const [key, child] of Object.entries(value ?? {}))
          visit(child, path && keyword === 'properties' ? [...path, key] : undefined);
      } else if (!HOLDS_DATA.test(keyword)) visit(value);
    }
  };
  visit(inputSchema, []);
  return found;
}
