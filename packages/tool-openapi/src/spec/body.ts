import { ToolError } from '@plugdeck/core/worker';
import { type Body, type Credential, isJson, isText } from '../operation.ts';
import type { Documents } from './documents.ts';
import { flatten, isFile, unionOf } from './flatten.ts';
import { isCredential, styleOf } from './parameters.ts';
import type { Argument } from './schema.ts';
import { type Node, brief, listOf, nodeOf, textOf } from './values.ts';

// Of several media types, the first kind here is sent.
const KINDS: Body['kind'][] = ['json', 'form', 'multipart', 'text', 'file'];
const INSTEAD_OF_WILDCARD: Partial<Record<Body['kind'], string>> = {
  json: 'application/json',
  multipart: 'multipart/form-data',
  text: 'text/plain',
};

function kindOf(mediaType: string, schema: Node): Body['kind'] {
  if (isJson(mediaType)) return 'json';
  if (/^application\/x-www-form-urlencoded/i.test(mediaType)) return 'form';
  if (/^multipart\//i.test(mediaType)) return 'multipart';
  if (isText(mediaType)) return 'text';
  return /^(?:\*|application)\/\*/.test(mediaType) && !isFile(schema) ? 'json' : 'file';
}

/** A form's fields, and its schema without those that hold a credential. */
function readForm(media: Node, kind: Body['kind'], documents: Documents, schemes: Credential[]) {
  const schema = flatten(media.schema, documents);
  if (schema.type !== undefined && ![schema.type].flat().includes('object')) {
    throw new ToolError('Its body is a form that has no named fields.');
  }
  const members = [schema, ...unionOf(schema).map((one) => flatten(one, documents))];
  const all = new Map(members.flatMap(({ properties }) => Object.entries(nodeOf(properties))));
  const credentials: Credential[] = [];
  const fields: Body['fields'] = [];
  const properties = { ...nodeOf(schema.properties) };
  for (const [name, given] of all) {
    const field = flatten(given, documents);
    if (isCredential({ name, in: 'form', description: field.description }, schemes)) {
      credentials.push({ name, in: 'form', required: listOf(schema.required).includes(name) });
      properties[name] = false;
    }
    const encoding = nodeOf(nodeOf(media.encoding)[name]);
    const hasStyle = ['style', 'explode', 'allowReserved'].some((key) => key in encoding);
    const forms = [field, field.items, ...unionOf(field)].map((one) => flatten(one, documents));
    const [type = ''] = textOf(encoding.contentType ?? field.contentMediaType).split(',');
    fields.push({
      name,
      isFile: kind === 'multipart' && forms.some(isFile),
      ...(hasStyle ? styleOf(encoding, 'form') : { mediaType: type.includes('*') ? '' : type }),
    });
  }
  return { fields, credentials, schema: { ...schema, type: 'object', properties } };
}

/** How to send an operation's body, and the argument that holds it. */
export function readBody(requestBody: Node, documents: Documents, schemes: Credential[]) {
  const offers = Object.entries(nodeOf(requestBody.content)).map(([type, given]) => {
    const media = documents.resolve(given);
    return { type, media, kind: kindOf(type, flatten(media.schema, documents)) };
  });
  const [best] = offers.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
  if (!best) return undefined;
  const { type, media, kind } = best;
  const concrete = INSTEAD_OF_WILDCARD[kind] ?? 'application/octet-stream';
  const mediaType = type.includes('*') ? concrete : type;
  const isForm = kind === 'form' || kind === 'multipart';
  const form = isForm ? readForm(media, kind, documents, schemes) : undefined;
  const argument: Argument = {
    name: 'body',
    schema: form?.schema ?? media.schema,
    required: requestBody.required === true,
    description: requestBody.description,
    carries: kind === 'json' ? 'null' : kind === 'form' ? undefined : 'files',
  };
  if (kind === 'text' || kind === 'file') {
    argument.schema = { type: kind === 'file' ? 'file' : 'string' };
    argument.description = `As ${type}. ${brief(requestBody.description, 200)}`;
  }
  const body: Body = { kind, mediaType, fields: form?.fields ?? [] };
  return { body, argument, credentials: form?.credentials ?? [] };
}
