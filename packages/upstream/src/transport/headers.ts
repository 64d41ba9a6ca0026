// 2026-07-28 repeats parts of a request in HTTP headers, so that proxies can route by them.
import { isExactNumber } from '@plugdeck/core';
import { isRecord } from '@plugdeck/core/host';
import type { Outgoing } from './transport.ts';

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES: unknown[] = ['string', 'integer', 'boolean'];
const HOLDS_DATA = /^(?:const|default|enum|examples?)$/;
const HOLDS_NAMED_SCHEMAS =
  /^(?:properties|patternProperties|dependentSchemas|\$defs|definitions)$/;

const encode = (value: string) =>
  /^[!-~](?:[ -~]*[!-~])?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;

/** The headers that name a request's method and target. */
export function routingHeaders({ method, params }: Outgoing): Record<string, string | undefined> {
  const name = params?.name ?? params?.uri;
  return { 'mcp-method': method, 'mcp-name': typeof name === 'string' ? encode(name) : undefined };
}

/** The path of the argument that each header repeats, by the header's name in lower case. */
export type HeaderParameters = Map<string, string[]>;

/**
 * What a tool's schema marks with `x-mcp-header`, or `undefined` if a mark is not allowed. Each needs
 * a name of its own, and a string, integer or boolean that only `properties` leads to.
 */
export function headerParameters(inputSchema: unknown): HeaderParameters | undefined {
  const found: HeaderParameters = new Map();
  const isValid = (schema: unknown, path?: string[]): boolean => {
    if (Array.isArray(schema)) return schema.every((branch) => isValid(branch));
    if (!isRecord(schema)) return true;
    return Object.entries(schema).every(([keyword, value]) => {
      if (keyword === 'x-mcp-header') {
        const name = typeof value === 'string' ? value.toLowerCase() : '';
        if (!path?.length || !HEADER_NAME.test(name) || found.has(name)) return false;
        found.set(name, path);
        return HEADER_TYPES.includes(schema.type);
      }
      if (!HOLDS_NAMED_SCHEMAS.test(keyword)) return HOLDS_DATA.test(keyword) || isValid(value);
      return Object.entries(value ?? {}).every(([key, child]) =>
        isValid(child, path && keyword === 'properties' ? [...path, key] : undefined),
      );
    });
  };
  return isValid(inputSchema, []) ? found : undefined;
}

/** The headers that repeat a call's arguments. */
export function parameterHeaders(parameters: HeaderParameters, args: unknown) {
  const headers: Record<string, string> = {};
  for (const [name, path] of parameters) {
    const value = path.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), args);
    if (typeof value === 'string') headers[`mcp-param-${name}`] = encode(value);
    else if (typeof value === 'number' || typeof value === 'boolean' || isExactNumber(value))
      headers[`mcp-param-${name}`] = JSON.stringify(value);
  }
  return headers;
}
