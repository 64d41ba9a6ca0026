// 2026-07-28 repeats parts of a request in HTTP headers, so that proxies can route by them.
import type { IncomingHttpHeaders } from 'node:http';
import type { JSONRPCRequest } from '@modelcontextprotocol/server';
import type { HeaderParameters } from '../../catalog/header-parameters.ts';
import { isExactNumber } from '../../json/exact.ts';
import { claimedRevision } from '../../protocol/revisions.ts';
import { valueAt } from '../../validation/repair.ts';
import { BadMessage, isWideInteger } from '../message.ts';

const HEADER_MISMATCH = -32_020;
const ENCODED = /^=\?base64\?(.*)\?=$/;

/** The parameter that `Mcp-Name` repeats, by method. */
const NAMED_BY = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
  ['tasks/get', 'taskId'],
  ['tasks/update', 'taskId'],
  ['tasks/cancel', 'taskId'],
]);

type Mirrored = { method?: string; params?: Record<string, unknown> };

/** The values that a request's headers repeat, by header. */
function mirrored({ method = '', params }: Mirrored, parameters?: HeaderParameters) {
  const values: [header: string, value: unknown][] = [['mcp-method', method]];
  const name = params?.[NAMED_BY.get(method) ?? ''];
  if (typeof name === 'string') values.push(['mcp-name', name]);
  for (const [header, path] of parameters?.paths ?? []) {
    const value = valueAt(params?.arguments, path);
    if (value !== undefined && value !== null) values.push([`mcp-param-${header}`, value]);
  }
  return values;
}

/** A value as a header's text. An object or array has none. */
function textOf(value: unknown) {
  if (isExactNumber(value)) return isWideInteger(value) ? value.rawJSON : `${+value.rawJSON}`;
  if (typeof value === 'number' || typeof value === 'boolean') return `${value}`;
  return typeof value === 'string' ? value : undefined;
}

const toBase64 = (text: string) => Buffer.from(text).toString('base64');

/** The headers that a client sends with a request. `parameters` are the called tool's. */
export function mirroredHeaders(
  request: Mirrored,
  parameters?: HeaderParameters,
): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, value] of mirrored(request, parameters)) {
    const text = textOf(value);
    if (text === undefined) continue;
    const plain = /^[!-~](?:[ -~]*[!-~])?$/.test(text) && !ENCODED.test(text);
    headers[name] = plain ? text : `=?base64?${toBase64(text)}?=`;
  }
  return headers;
}

function agrees(sent: unknown, value: unknown) {
  // Clients leave out an integer that they cannot hold.
  if (typeof sent !== 'string') return isWideInteger(value);
  const text = textOf(value);
  const encoded = ENCODED.exec(sent)?.[1];
  if (encoded !== undefined) return text !== undefined && encoded === toBase64(text);
  return sent === text || (typeof value !== 'string' && sent.replace(/\.0+$/, '') === text);
}

/** Throws unless a request's headers say what its body says. */
export function checkMirroredHeaders(
  request: JSONRPCRequest,
  headers: IncomingHttpHeaders,
  parameters?: HeaderParameters,
): void {
  const claimed = claimedRevision(request);
  // The request is refused for that, whatever its headers say.
  if (typeof claimed !== 'string') return;
  const expected = mirrored(request, parameters);
  expected.unshift(['mcp-protocol-version', claimed]);
  const [name] = expected.find(([header, value]) => !agrees(headers[header], value)) ?? [];
  if (name === undefined) return;
  const fault = name in headers ? 'does not match the body' : 'is missing';
  throw new BadMessage(HEADER_MISMATCH, `Bad Request: the ${name} header ${fault}.`, request.id);
}
