// Swagger 2.0 in the terms of OpenAPI 3, one operation at a time, so that a bad one hides no other.
import { type Node, listOf, nodeOf, textOf } from './values.ts';

const DELIMITED: Record<string, string> = {
  ssv: 'spaceDelimited',
  tsv: 'tabDelimited',
  pipes: 'pipeDelimited',
};

const encodingOf = ({ collectionFormat }: Node) => ({
  style: DELIMITED[textOf(collectionFormat)],
  explode: collectionFormat === 'multi',
});

const contentOf = (types: string[], media: Node) =>
  Object.fromEntries(types.map((type) => [type, media]));

function requestBody(parameters: Node[], consumes: string[]): Node | undefined {
  const body = parameters.findLast((one) => one.in === 'body');
  if (body) {
    const types = consumes.length > 0 ? consumes : ['application/json'];
    return { ...body, content: contentOf(types, { schema: body.schema }) };
  }
  const fields = parameters.filter((one) => one.in === 'formData');
  if (fields.length === 0) return undefined;
  const byName = (value: (field: Node) => Node) =>
    Object.fromEntries(fields.map((field) => [field.name, value(field)]));
  const required = fields.filter((field) => field.required).map((field) => field.name);
  const schema = { type: 'object', properties: byName((field) => field), required };
  const forms = consumes.filter((type) => /form-(?:data|urlencoded)/i.test(type));
  const hasFile = fields.some((field) => field.type === 'file');
  const usual = hasFile ? 'multipart/form-data' : 'application/x-www-form-urlencoded';
  const types = hasFile || forms.length === 0 ? [usual] : forms;
  const content = contentOf(types, { schema, encoding: byName(encodingOf) });
  return { required: required.length > 0, content };
}

/** The parts of an operation that version 3 writes differently. `parameters` are resolved. */
export function upgradeOperation(operation: Node, parameters: Node[], root: Node) {
  const types = (key: string) => listOf(operation[key] ?? root[key]).map(textOf);
  return {
    parameters: parameters
      .filter((one) => one.in !== 'body' && one.in !== 'formData')
      .map((one): Node => ({ ...one, ...encodingOf(one), schema: one.schema ?? one })),
    requestBody: requestBody(parameters, types('consumes')),
    produces: types('produces'),
  };
}

/** The parts of the file's root that version 3 writes differently. */
export function upgradeRoot(root: Node, address: string): Node {
  const schemes = listOf(root.schemes);
  const isPlain = schemes.length > 0 ? !schemes.includes('https') : address.startsWith('http:');
  const origin = root.host ? `${isPlain ? 'http' : 'https'}://${textOf(root.host)}` : '';
  return {
    ...root,
    servers: [{ url: origin + (textOf(root.basePath) || '/') }],
    components: { securitySchemes: nodeOf(root.securityDefinitions) },
  };
}
