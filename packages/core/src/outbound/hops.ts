import { isUtf8 } from 'node:buffer';
import { unescape } from 'node:querystring';
import { OutboundError } from './failure.ts';
import { takeBasicCredentials } from './http-basics.ts';
import type { RequestOptions } from './options.ts';

/** One request as it goes on the wire. */
export interface Hop {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

const USER_AGENT = 'Plugdeck/0.1 (+https://www.npmjs.com/package/@plugdeck/core)';
const CROSSES_ORIGINS = new Set(['accept', 'accept-language', 'user-agent']);

function webUrl(address: string | URL, base?: URL) {
  const url = URL.parse(String(address), base?.href);
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** Whether a header holds UTF-8, a byte to a character, as `fillCallerValues` writes it. */
const isUtf8Bytes = (value: string) =>
  /[\x80-\xff]/.test(value) &&
  !/[^\t -~\x80-\xff]/.test(value) &&
  isUtf8(Buffer.from(value, 'latin1'));

/** The request that the caller described. */
export function firstHop(address: string | URL, options: RequestOptions, userAgent = USER_AGENT) {
  const url = webUrl(address);
  if (!url) throw new OutboundError('request', 'The address is not an http:// or https:// URL.');
  for (const [name, value] of Object.entries(options.query ?? {})) {
    if (value !== undefined) url.searchParams.set(name, String(value));
  }
  const body = options.json === undefined ? options.body : JSON.stringify(options.json);
  const headers: Hop['headers'] = { 'user-agent': userAgent, ...takeBasicCredentials(url) };
  if (options.json !== undefined) headers['content-type'] = 'application/json';
  for (const [name, value] of Object.entries(options.headers ?? {})) {
    if (value === undefined) continue;
    const isEncoded = isUtf8Bytes(value);
    if (!isEncoded && /[^\t -~]/.test(value.trim())) {
      const advice = 'If it holds a key, copy the key again.';
      throw new OutboundError(
        'request',
        `The ${name} header has a character that HTTP cannot carry. ${advice}`,
      );
    }
    headers[name.toLowerCase()] = isEncoded ? value : value.trim();
  }
  return { url, method: options.method ?? (body ? 'POST' : 'GET'), headers, body } satisfies Hop;
}

/** The request that a redirect asks for, or why it may not be made. */
export function nextHop(
  from: Hop,
  status: number,
  location: string,
  secrets: string[],
): Hop | string {
  // Headers arrive as Latin-1, while servers write paths in UTF-8.
  const url = webUrl(Buffer.from(location, 'latin1').toString(), from.url);
  if (!url) return 'to something that is not a web address';
  url.username = url.password = '';
  const hop = { ...from, url };
  if (from.method !== 'GET' && from.method !== 'HEAD') {
    // Browsers turn these into a GET, which would drop the request and look like an answer to it.
    if (status < 303) return `to ${url.origin}. Configure the address that it moved to`;
    if (status === 303) Object.assign(hop, { method: 'GET', body: undefined });
  }
  if (url.origin === from.url.origin) return hop;
  if (hop.body !== undefined || secrets.some((secret) => unescape(url.href).includes(secret))) {
    return `to ${url.origin}, which may not receive this request. Configure that address if you trust it`;
  }
  const kept = Object.entries(from.headers).filter(([name]) => CROSSES_ORIGINS.has(name));
  return { ...hop, headers: Object.fromEntries(kept) };
}
