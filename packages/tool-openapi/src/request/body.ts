import { randomUUID } from 'node:crypto';
import { unescape } from 'node:querystring';
import { ToolError } from '@plugdeck/core';
import { type Body, isJson } from '../operation.ts';
import { encode, isCompound, pairs, plain } from './styles.ts';

type Field = Body['fields'][number];

/** One value of a form. */
interface Part {
  name: string;
  content: string | Uint8Array;
  type?: string;
  filename?: string;
}

const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)?((?:;[\w-]+=[^;,]*){0,4});base64,/;

/** A file as a model gives it: its text, or a `data:` URL. It is never a path. */
function fileOf(value: string): Omit<Part, 'name'> {
  const [head, type, options = ''] = DATA_URL.exec(value) ?? [];
  if (!head) return { content: value };
  const name = /;(?:file)?name=([^;]+)/.exec(options)?.[1];
  try {
    const content = Uint8Array.fromBase64(value.slice(head.length));
    return { content, type, filename: name && unescape(name) };
  } catch {
    throw new ToolError('The data: URL in "body" does not hold valid base64.');
  }
}

function partsOf(field: Field, value: unknown): Part[] {
  const { name, mediaType } = field;
  if (field.isFile) {
    return [value].flat().map((one) => {
      const { content, type = mediaType, filename = name } = fileOf(plain(one));
      const usual = typeof content === 'string' ? 'text/plain' : 'application/octet-stream';
      return { name, content, filename, type: type || usual };
    });
  }
  if (field.style) {
    return pairs(name, value, field, String).map(([key, content]) => ({ name: key, content }));
  }
  if (mediaType && isJson(mediaType)) return [{ name, content: plain(value), type: mediaType }];
  return [value].flat().map((one) => ({
    name,
    content: plain(one),
    type: isCompound(one) ? 'application/json' : mediaType,
  }));
}

/** A form's values, in the spec's order: some APIs must have the metadata before the file. */
function fieldsOf(known: Field[], form: unknown): [Field, unknown][] {
  const given = new Map(Object.entries(isCompound(form) ? form : {}));
  const others = [...given.keys()].filter((name) => !known.some((field) => field.name === name));
  return [...known, ...others.map((name) => ({ name, isFile: false }))]
    .map((field): [Field, unknown] => [field, given.get(field.name)])
    .filter(([, value]) => value !== undefined && value !== null);
}

/** An object as `application/x-www-form-urlencoded`. */
export function urlEncoded(form: unknown, known: Field[] = []): string {
  return fieldsOf(known, form)
    .flatMap(([field, value]) =>
      field.style
        ? pairs(field.name, value, field)
        : partsOf(field, value).map(({ name, content }) => [name, plain(content)].map(encode)),
    )
    .map((pair) => pair.join('='))
    .join('&');
}

// `FormData` cannot give a part a media type without making it a file.
function multipart(parts: Part[], mediaType: string) {
  const boundary = randomUUID();
  const quoted = (text: string) => `"${text.replace(/["\\\r\n]/g, encode)}"`;
  const chunks = parts.flatMap(({ name, content, type, filename }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`,
    filename ? `; filename=${quoted(filename)}` : '',
    type ? `\r\nContent-Type: ${type}\r\n\r\n` : '\r\n\r\n',
    content,
    '\r\n',
  ]);
  return {
    content: Buffer.concat([...chunks, `--${boundary}--\r\n`].map((chunk) => Buffer.from(chunk))),
    type: `${mediaType}; boundary=${boundary}`,
  };
}

/** The argument `body` as it is sent. */
export function encodeBody({ kind, mediaType, fields }: Body, value: unknown) {
  if (kind === 'json') return { content: JSON.stringify(value), type: mediaType };
  if (kind === 'form') return { content: urlEncoded(value, fields), type: mediaType };
  if (kind === 'text') return { content: plain(value), type: mediaType };
  if (kind === 'file') return { content: fileOf(plain(value)).content, type: mediaType };
  const parts = fieldsOf(fields, value).flatMap(([field, one]) => partsOf(field, one));
  return multipart(parts, mediaType);
}
