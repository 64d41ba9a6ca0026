// What a flat schema says of a single value.
import { unionOf } from './flatten.ts';
import { type Node, brief, listOf, nodeOf, textOf } from './values.ts';

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object']);
const FORMATS = new Set(['date', 'date-time', 'email', 'uri', 'uuid']);
const BOUNDS: Record<string, string[]> = {
  string: ['minLength', 'maxLength'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'],
  array: ['minItems', 'maxItems'],
};

/** A parsed spec has already rounded these. */
const isRounded = (value: unknown) => Number.isInteger(value) && !Number.isSafeInteger(value);

function isPattern(pattern: unknown) {
  try {
    return typeof pattern === 'string' && pattern.length <= 120 && Boolean(RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/** The types that a schema allows, apart from `null`. */
export function typesOf(schema: Node): string[] {
  const named = Array.isArray(schema.type) ? schema.type : [schema.type];
  const types = named.map((type) => textOf(type).toLowerCase()).filter((type) => TYPES.has(type));
  if (types.length > 0) return types;
  return schema.properties ? ['object'] : schema.items ? ['array'] : [];
}

/** The only values allowed, also where each is a member of a union. */
function valuesOf(schema: Node): unknown[] {
  if ('const' in schema) return [schema.const];
  if (Array.isArray(schema.enum)) return schema.enum;
  const members = unionOf(schema).map(nodeOf);
  return members.every((member) => 'const' in member) ? members.map((member) => member.const) : [];
}

/** The bounds, format and pattern that apply to one type. */
export function constraints(schema: Node, type: string): Node {
  const kept: Node = {};
  for (const key of BOUNDS[type === 'integer' ? 'number' : type] ?? []) {
    const bound = schema[key];
    // The range of an int32 or int64 tells a model nothing.
    const tells = typeof bound === 'number' && Math.abs(bound) < 2 ** 31 - 1;
    if (!tells || (bound === 0 && /^min[LI]/.test(key))) continue;
    // Before 3.1, `exclusiveMinimum: true` changes what `minimum` means.
    const exclusive = key.replace('m', 'exclusiveM');
    kept[schema[exclusive] === true ? exclusive : key] = bound;
  }
  if (type === 'array' && schema.uniqueItems === true) kept.uniqueItems = true;
  if (type !== 'string') return kept;
  const format = schema.format === 'url' ? 'uri' : textOf(schema.format);
  if (FORMATS.has(format)) kept.format = format;
  if (isPattern(schema.pattern)) kept.pattern = schema.pattern;
  return kept;
}

/** What some clients would drop, or the schema no longer says, in words. */
export function remarks(schema: Node, kept: Node): string[] {
  const values = valuesOf(schema);
  const titled = unionOf(schema)
    .map(nodeOf)
    .filter((member) => member.title && typeof member.const === 'number')
    .filter((member) => values.includes(member.const))
    .map((member) => `${textOf(member.const)} ${textOf(member.title)}`);
  const isPlain = typeof schema.default !== 'object' && !isRounded(schema.default);
  const preset = isPlain && schema.default !== '' && JSON.stringify(schema.default);
  return [
    schema.deprecated === true && 'Deprecated',
    (schema.format === 'byte' || schema.contentEncoding === 'base64') && 'Base64',
    titled.length > 0 && brief(titled.join(', '), 400),
    Number(kept.minimum) !== 0 && kept.minimum !== undefined && `Min ${textOf(kept.minimum)}`,
    kept.maximum !== undefined && `Max ${textOf(kept.maximum)}`,
    kept.maxItems !== undefined && `Max ${textOf(kept.maxItems)} items`,
    preset && `Default ${preset.slice(0, 80)}`,
  ].flatMap((remark) => (remark ? `${remark}.` : []));
}

/** An enum's values, or none if they are too many or cannot be listed exactly. */
export function enumOf(schema: Node, type: unknown, mostCharacters: number): unknown[] | undefined {
  const values = valuesOf(schema).filter((value) => typeof value !== 'object');
  if (values.length === 0) return undefined;
  if (values.some(isRounded) || values.join().length > mostCharacters) return [];
  // In YAML, `enum: [1, true]` is often meant as text.
  return [...new Set(type === 'string' ? values.map(String) : values)];
}

/** Whether a schema allows `null`, in the spelling of any version. */
export const isNullable = (schema: Node) =>
  schema.nullable === true ||
  schema['x-nullable'] === true ||
  listOf(schema.type).includes('null') ||
  valuesOf(schema).includes(null);
