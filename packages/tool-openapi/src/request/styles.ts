// Values as text, in each of OpenAPI's styles.
import { ToolError, isExactNumber } from '@plugdeck/core';
import type { Encoding } from '../operation.ts';

type Escape = (text: string) => string;

const DELIMITERS: Record<string, string> = {
  spaceDelimited: ' ',
  pipeDelimited: '|',
  tabDelimited: '\t',
};

/** Percent-encodes all that is not plain data in a URL. */
export const encode: Escape = (text) => encodeURIComponent(text.toWellFormed());

// Not `&`, `#`, `+` or `=`, which would end the value or change it.
const encodeUnreserved: Escape = (text) =>
  encode(text).replace(/%(?:2[4CF]|3[ABF]|40|5[BD])/g, decodeURIComponent);

/** Whether a value is an array or an object. */
export const isCompound = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isExactNumber(value);

/** A string as it is, and anything else as JSON, which keeps a number's digits. */
export const plain = (value: unknown) =>
  typeof value === 'string' ? value : JSON.stringify(value);

const membersOf = (value: object) => Object.entries(value).filter(([, one]) => one !== null);

/** An array's items, or an object's keys and values, between delimiters. */
function joined(value: unknown, { style = '' }: Encoding, escape: Escape): string {
  if (!isCompound(value)) return escape(plain(value));
  const items = (Array.isArray(value) ? value : membersOf(value).flat()).map(plain);
  const delimiter = DELIMITERS[style];
  // These delimiters are escaped too, so the API could not tell one inside an item from the rest.
  const split = delimiter && items.find((item) => item.includes(delimiter));
  if (split) {
    throw new ToolError(
      `${JSON.stringify(split.slice(0, 60))} holds ${JSON.stringify(delimiter)}, which this API reads as the end of an item.`,
    );
  }
  return items.map(escape).join(delimiter ? escape(delimiter) : ',');
}

function deepPairs(name: string, value: unknown): [string, string][] {
  if (!isCompound(value)) return [[name, plain(value)]];
  const isList = Array.isArray(value) && !value.some(isCompound);
  return membersOf(value).flatMap(([key, one]) => deepPairs(`${name}[${isList ? '' : key}]`, one));
}

/** The escaped names and values that a value becomes in a query, form, cookie or matrix. */
export function pairs(
  name: string,
  value: unknown,
  encoding: Encoding,
  escape = encoding.allowReserved ? encodeUnreserved : encode,
): [string, string][] {
  const escaped = ([key, one]: [string, unknown]): [string, string] => [
    escape(key),
    escape(plain(one)),
  ];
  if (encoding.style === 'deepObject') return deepPairs(name, value).map(escaped);
  if (!encoding.explode || !isCompound(value)) {
    return [[escape(name), joined(value, encoding, escape)]];
  }
  return membersOf(value).map(([key, one]) => escaped([Array.isArray(value) ? name : key, one]));
}

/** A value in a path or a header. */
export function inline(name: string, value: unknown, encoding: Encoding, escape: Escape): string {
  const { style, explode } = encoding;
  if (style === 'matrix') {
    const all = pairs(name, value, encoding, escape);
    return all.map(([key, one]) => (one ? `;${key}=${one}` : `;${key}`)).join('');
  }
  const lead = style === 'label' ? '.' : '';
  if (!explode || !isCompound(value)) return lead + joined(value, encoding, escape);
  const items = pairs(name, value, encoding, escape).map(([key, one]) =>
    Array.isArray(value) ? one : `${key}=${one}`,
  );
  return lead + items.join(lead || ',');
}
