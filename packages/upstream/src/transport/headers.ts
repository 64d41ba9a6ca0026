import { isRecord } from '@plugdeck/core/host';
import type { Outgoing } from './transport.ts';

// 2026-07-28 repeats parts of a request in HTTP headers, so that proxies can route by them.

const encode = (value: string) =>
  /^[!-~](?:[ -~]*[!-~])?$/.test(value) && !/^=\?base64\?.*\?=$/.test(value)
    ? value
    : `=?base64?${Buffer.from(value).toString('base64')}?=`;

/** The headers that name a request's method and target. */
export function routingHeaders({ method, params }: Outgoing): Record<string, string | undefined> {
  const name = params?.name ?? params?.uri;
  return { 'mcp-method': method, 'mcp-name': typeof name === 'string' ? encode(name) : undefined };
}

/** The headers for the arguments that a tool's schema marks with `x-mcp-header`. */
export function parameterHeaders(schema: unknown, value: unknown): Record<string, string> {
  if (!isRecord(schema)) return {};
  const { properties, 'x-mcp-header': name } = schema;
  if (typeof name === 'string' && ['string', 'number', 'boolean'].includes(typeof value)) {
    return { [`mcp-param-${name}`]: encode(String(value)) };
  }
  if (!isRecord(properties) || !isRecord(value)) return {};
  const nested = Object.keys(properties).map((key) =>
    parameterHeaders(properties[key], value[key]),
  );
  return Object.assign({}, ...nested);
}
