import { isRecord } from '../json.ts';

/** One of a field's allowed values. */
export interface Choice {
  label: string;
  value: unknown;
}

/** One input of a form. Whatever no simpler control can hold is typed as `json`. */
export interface Field {
  name: string;
  title?: string;
  description?: string;
  required: boolean;
  control: 'text' | 'long-text' | 'number' | 'choice' | 'choices' | 'lines' | 'json';
  /** The JSON type, for the reader. */
  type: string;
  choices: Choice[];
  fallback?: unknown;
  /** Its format and bounds, as JSON Schema. */
  rules?: Schema;
}

type Schema = Record<string, unknown>;

const LONG_TEXT = /(?:^|_)(?:code|sql|body|contents?|json|script|diff|markdown)$/i;
// No `pattern`: a server's own could hang the tab.
const RULES = /^(?:format|m(?:in|ax)(?:imum|Length|Items)|exclusiveM(?:in|ax)imum)$/;
// References may form a cycle.
const MOST_HOPS = 8;

const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);
const labelOf = (value: unknown) => textOf(value) ?? JSON.stringify(value);

/** Follows local references, and reads "this or null" as "this", as Python servers write options. */
function simplify(schema: unknown, root: unknown, hops = 0): Schema {
  if (!isRecord(schema) || hops > MOST_HOPS) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  if (typeof $ref === 'string' && $ref.startsWith('#/')) {
    const step = (at: unknown, key: string) => (isRecord(at) ? at[key] : undefined);
    const target = $ref.slice(2).split('/').reduce(step, root);
    return { ...simplify(target, root, hops + 1), ...own };
  }
  const branches = list(anyOf ?? oneOf ?? allOf).filter(
    (one) => isRecord(one) && one.type !== 'null',
  );
  if (branches.length === 1) return { ...simplify(branches[0], root, hops + 1), ...own };
  const types = list(own.type).filter((type) => type !== 'null');
  return types.length === 1 ? { ...schema, type: types[0] } : schema;
}

function choicesOf(schema: Schema): Choice[] {
  const names = list(schema.enumNames);
  if (Array.isArray(schema.enum)) {
    return list(schema.enum).map((value, at) => ({ value, label: labelOf(names[at] ?? value) }));
  }
  if (schema.type === 'boolean') return choicesOf({ enum: [true, false] });
  const branches = list(schema.oneOf ?? schema.anyOf ?? [schema]).filter(isRecord);
  if (!branches.every((one) => 'const' in one)) return [];
  return branches.map((one) => ({ value: one.const, label: labelOf(one.title ?? one.const) }));
}

function controlOf(name: string, schema: Schema, items: Schema): Field['control'] {
  if (choicesOf(schema).length > 0) return 'choice';
  if (schema.type === 'number' || schema.type === 'integer') return 'number';
  if (schema.type === 'string') {
    return LONG_TEXT.test(name) || Number(schema.maxLength) > 10_000 ? 'long-text' : 'text';
  }
  if (schema.type !== 'array') return 'json';
  if (choicesOf(items).length > 0) return 'choices';
  return items.type === 'string' ? 'lines' : 'json';
}

function rulesOf({ type, ...schema }: Schema) {
  const rules = Object.entries(schema).filter(([key]) => RULES.test(key));
  return rules.length > 0 ? { type, ...Object.fromEntries(rules) } : undefined;
}

/** The inputs for an object's JSON Schema. A schema that makes no sense gives JSON inputs, or none. */
export function fieldsOf(root: unknown): Field[] {
  const { properties, required } = simplify(root, root);
  return Object.entries(isRecord(properties) ? properties : {}).map(([name, property]) => {
    const schema = simplify(property, root);
    const items = simplify(schema.items, root);
    const control = controlOf(name, schema, items);
    return {
      name,
      title: textOf(schema.title),
      description: textOf(schema.description),
      required: list(required).includes(name),
      control,
      type: textOf(schema.type) ?? 'any',
      choices: choicesOf(control === 'choices' ? items : schema),
      fallback: schema.default ?? undefined,
      rules: rulesOf(schema),
    };
  });
}
