import { ToolError } from '@plugdeck/core';
import { type Operation, type Parameter, isJson } from '../operation.ts';
import { encodeBody, urlEncoded } from './body.ts';
import { encode, inline, isCompound, pairs, plain } from './styles.ts';

type Headers = Record<string, string>;

const asQuery = (all: [string, string][]) => all.map((pair) => pair.join('='));

// What a cookie's value cannot hold.
const encodeCookie = (text: string) => text.replace(/[^!#-+\--:<-[\]-~]+/g, encode);

/** Fills a path's variables. No value may add a segment, remove one or step out of one. */
function fillPath(template: string, values: Map<string, string>): string {
  const fill = (segment: string) => {
    const filled = segment.replace(/\{([^{}]+)\}/g, (_, name: string) => values.get(name) ?? '');
    // A proxy may decode the slashes in `..%2F`, and then resolve the dots.
    if (filled === '' || /(?:^|%2F|%5C)\.\.?(?:$|%2F|%5C|%3B)/.test(filled)) {
      throw new ToolError(`The value for ${segment} in the path may not be empty, "." or "..".`);
    }
    return filled;
  };
  const segments = template.split('/');
  return segments.map((segment) => (segment.includes('{') ? fill(segment) : segment)).join('/');
}

/** A parameter with a media type is one text, whatever its value. */
function serialized({ mediaType, in: place }: Parameter, value: unknown) {
  if (!mediaType) return value;
  if (place === 'querystring' && /urlencoded/i.test(mediaType)) return urlEncoded(value);
  const text = isJson(mediaType) ? JSON.stringify(value) : plain(value);
  return place === 'querystring' ? encode(text) : text;
}

function placeArguments({ parameters }: Operation, args: Record<string, unknown>) {
  const path = new Map<string, string>();
  const query: string[] = [];
  const cookies: string[] = [];
  const headers: Headers = {};
  for (const parameter of parameters) {
    const { name, argument } = parameter;
    const given = Object.hasOwn(args, argument) ? args[argument] : null;
    if (given === null || given === undefined) continue;
    const value = serialized(parameter, given);
    if (parameter.in === 'path') path.set(name, inline(name, value, parameter, encode));
    else if (parameter.in === 'query') query.push(...asQuery(pairs(name, value, parameter)));
    else if (parameter.in === 'querystring') query.push(plain(value));
    else if (parameter.in === 'header') {
      headers[name.toLowerCase()] = inline(name, value, parameter, String);
    } else {
      const escape = parameter.style === 'cookie' ? encodeCookie : encode;
      cookies.push(...asQuery(pairs(name, value, parameter, escape)));
    }
  }
  return { path, query, cookies, headers };
}

/**
 * Moves each configured header to where the spec wants a key of that name. A required `token` that
 * has no such header gets the bearer token.
 */
function placeCredentials({ credentials }: Operation, configured: Headers) {
  const headers = { ...configured };
  const placed = { query: new Map<string, string>(), cookie: new Map(), form: new Map() };
  const bearer = /^Bearer (.+)/i.exec(configured.authorization ?? '')?.[1];
  for (const { name, in: place, required } of credentials) {
    const key = name.toLowerCase();
    const value = configured[key] ?? (required && key.endsWith('token') ? bearer : undefined);
    if (value === undefined) continue;
    if (place === 'query' || place === 'cookie' || place === 'form') {
      placed[place].set(name, value);
      const isHeaderToo = credentials.some((one) => one.in === 'header' && one.name === name);
      if (!isHeaderToo) delete headers[key];
    } else headers[key] = value;
  }
  return { headers, ...placed };
}

/** An object's keys become names in the query or the cookies, so they could pose as these. */
function refuseReserved({ credentials }: Operation, sent: string[]) {
  const names = new URLSearchParams(sent.join('&'));
  const inUrl = credentials.filter((one) => one.in === 'query' || one.in === 'cookie');
  const reserved = ['_method', ...inUrl.map(({ name }) => name)].find((name) => names.has(name));
  if (reserved) throw new ToolError(`An argument may not set "${reserved}".`);
}

/** The request for one call. The names of the `configured` headers are in lower case. */
export function buildRequest(
  operation: Operation,
  args: Record<string, unknown>,
  configured: Headers,
) {
  const { path, query, cookies, headers: own } = placeArguments(operation, args);
  refuseReserved(operation, [...query, ...cookies]);
  const keys = placeCredentials(operation, configured);
  for (const [name, value] of keys.query) query.push(`${encode(name)}=${encode(value)}`);
  for (const [name, value] of keys.cookie) cookies.push(`${name}=${encodeCookie(value)}`);
  const headers: Headers = { accept: operation.accept, ...own, ...keys.headers };
  if (cookies.length > 0) headers.cookie = [headers.cookie ?? [], cookies].flat().join('; ');

  const given = isCompound(args.body) ? args.body : {};
  const value = keys.form.size > 0 ? { ...given, ...Object.fromEntries(keys.form) } : args.body;
  const body =
    operation.body && value !== undefined ? encodeBody(operation.body, value) : undefined;
  if (body) headers['content-type'] = body.type;
  return {
    path: fillPath(operation.path, path),
    query: [operation.query, ...query].filter(Boolean).join('&'),
    headers,
    body: body?.content,
  };
}
