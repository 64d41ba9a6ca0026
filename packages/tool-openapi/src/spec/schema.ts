// Turns a spec's schemas into one that every client accepts: no $ref, allOf, boolean schema or list
// of types, and under 5,000 bytes. What is left out only makes it accept more.
import type { Documents } from './documents.ts';
import { flatten, isFile, unionOf } from './flatten.ts';
import { constraints, enumOf, isNullable, remarks, typesOf } from './keywords.ts';
import { type Node, brief, isNode, listOf, nodeOf, textOf } from './values.ts';

/** One argument of a tool. */
export interface Argument {
  name: string;
  schema: unknown;
  required: boolean;
  description?: unknown;
  /** JSON can carry `null`, and multipart a file. */
  carries?: 'null' | 'files';
}

/** How much to keep. Arguments have depth 1, and their fields depth 2. */
interface Detail {
  /** The depth down to which optional properties are named. Required ones go further. */
  optional: number;
  required: number;
  /** Characters of a description, at depth 1, 2 and below. */
  characters: [number, number, number];
}

const FULL: Detail = { optional: 8, required: 10, characters: [300, 200, 120] };
const BARE: Detail = { optional: 2, required: 2, characters: [0, 0, 0] };
const FIELD_DETAILS: Detail[] = [
  FULL,
  { optional: 5, required: 8, characters: [0, 120, 60] },
  { optional: 4, required: 6, characters: [0, 100, 0] },
  { optional: 3, required: 6, characters: [0, 100, 0] },
  { optional: 3, required: 3, characters: [0, 60, 0] },
  { optional: 2, required: 5, characters: [0, 60, 0] },
  { optional: 2, required: 5, characters: [0, 0, 0] },
];

// Each field keeps the detail that fits its share, so that a huge one does not strip the others.
const ATTEMPTS: [fieldBytes: number, detail: Detail][] = [
  [4000, FULL],
  [2000, FULL],
  [1200, FULL],
  [700, FULL],
  [400, { ...FULL, characters: [150, 100, 0] }],
  [220, { ...FULL, characters: [100, 60, 0] }],
  [150, { ...FULL, characters: [60, 0, 0] }],
  [100, { ...FULL, characters: [0, 0, 0] }],
  [0, BARE],
  [0, { ...BARE, optional: 1 }],
];
const LEAST: Detail = { ...BARE, optional: 0, required: 0 };

const MAX_BYTES = 5000;
// More schemas than this cannot fit, and a web of references would give millions.
const MAX_SCHEMAS = 200;
const FILE = 'A file: its text, or data:TYPE;name=NAME;base64,BYTES.';

/** One schema for several, without repeats or nested unions. */
function anyOf(members: Node[]): Node {
  if (members.length < 2) return members[0] ?? {};
  const flat = members.flatMap((one) => (one.anyOf && !one.type ? listOf(one.anyOf) : [one]));
  const distinct = new Map(flat.map((one) => [JSON.stringify(one), one]));
  if (distinct.has('{}')) return {};
  return distinct.size > 1 ? { anyOf: [...distinct.values()] } : nodeOf(flat[0]);
}

/** Simplifies a field of an argument. `parents` are the schemas that it is inside. */
type FieldSimplifier = (given: unknown, parents: unknown[]) => Node;

/** One attempt at a schema, with one level of detail. */
class Simplifier {
  #schemas = 0;
  readonly #documents: Documents;
  readonly #detail: Detail;
  readonly #carries: Argument['carries'];
  readonly #field?: FieldSimplifier;

  constructor(
    documents: Documents,
    detail: Detail,
    carries: Argument['carries'],
    field?: FieldSimplifier,
  ) {
    this.#documents = documents;
    this.#detail = detail;
    this.#carries = carries;
    this.#field = field;
  }

  get isOverflowing(): boolean {
    return this.#schemas > MAX_SCHEMAS;
  }

  simplify(given: unknown, depth: number, parents: unknown[], described?: unknown): Node {
    if (depth === 2 && this.#field) return this.#field(given, parents);
    this.#schemas++;
    if (this.isOverflowing) return {};
    const { $ref } = nodeOf(given);
    const identity = typeof $ref === 'string' ? this.#documents.target($ref) : given;
    const schema = flatten(given, this.#documents, parents);
    const characters = this.#detail.characters[Math.min(depth, 3) - 1] ?? 0;
    const words = [brief(described ?? schema.description, characters)];
    if (this.#carries === 'files' && isFile(schema)) {
      return { type: 'string', description: [...words, FILE].join(' ').trim() };
    }
    const isCircular = isNode(identity) && parents.includes(identity);
    const opens = !isCircular && depth <= this.#detail.required;
    const shape = this.#shape(schema, depth, opens ? [...parents, identity] : undefined);
    if (isCircular) words.push('Nests: the same shape as above.');
    if (characters > 0) words.push(...remarks(schema, shape));
    const takesNull = this.#carries === 'null' && isNullable(schema);
    const whole = takesNull ? anyOf([shape, { type: 'null' }]) : shape;
    const description = words.join(' ').trim();
    return description ? { ...whole, description } : whole;
  }

  /** Without `parents`, nothing inside the schema is described. */
  #shape(schema: Node, depth: number, parents?: unknown[]): Node {
    if (schema.type === 'null') return { type: 'null' };
    const typed = typesOf(schema).map((type) => ({
      type,
      ...constraints(schema, type),
      ...(type === 'array' && { items: this.#items(schema, depth, parents) }),
      ...(type === 'object' && parents && this.#properties(schema, depth, parents)),
    }));
    const own = anyOf(typed);
    const values = enumOf(schema, own.type, this.#detail === FULL ? 4000 : 1000);
    if (!parents || values?.length === 0) return own;
    if (values && own.type === 'array')
      return { ...own, items: { ...nodeOf(own.items), enum: values } };
    if (values) return { ...(typed.length === 1 && { type: own.type }), enum: values };

    const members = anyOf(unionOf(schema).map((one) => this.simplify(one, depth, parents)));
    if (typed.length === 0) return members;
    const addsNothing = Object.entries(members).every(([key, value]) => own[key] === value);
    return addsNothing || typed.length > 1 ? own : { ...own, anyOf: members.anyOf ?? [members] };
  }

  #items(schema: Node, depth: number, parents?: unknown[]): Node {
    // A tuple's `items` describe only what follows `prefixItems`.
    return parents && !schema.prefixItems ? this.simplify(schema.items, depth, parents) : {};
  }

  #properties(schema: Node, depth: number, parents: unknown[]): Node {
    const needed = new Set(listOf(schema.required).map(textOf));
    const named = nodeOf(schema.properties);
    const undescribed = [...needed].filter((name) => !Object.hasOwn(named, name));
    const all = [...Object.entries(named), ...undescribed.map((name) => [name, {}] as const)];
    const isShown = (name: string) =>
      depth < this.#detail[needed.has(name) ? 'required' : 'optional'];
    const shown = all
      .filter(([name, one]) => one !== false && isShown(name))
      .filter(([, one]) => flatten(one, this.#documents).readOnly !== true)
      .map(([name, one]) => [name, this.simplify(one, depth + 1, parents)] as const);
    const required = shown.map(([name]) => name).filter((name) => needed.has(name));
    const { additionalProperties: others, patternProperties } = schema;
    const isMap = all.length === 0 && isNode(others) && !patternProperties && isShown('');
    return {
      ...(shown.length > 0 && { properties: Object.fromEntries(shown) }),
      ...(required.length > 0 && { required }),
      ...(isMap && { additionalProperties: this.simplify(others, depth + 1, parents) }),
    };
  }
}

const bytesOf = (schema: Node) => Buffer.byteLength(JSON.stringify(schema));

/** The schema of a tool's arguments, with as much detail as fits. */
export function inputSchema(all: Argument[], documents: Documents): Node {
  // Shares only shrink, so each field goes on from the detail that it last had.
  const fitted = new Map<unknown, { schema: Node; bytes: number; next: number }>();
  const fitting =
    (most: number, carries: Argument['carries']): FieldSimplifier =>
    (given, parents) => {
      const field = fitted.getOrInsert(given, { schema: {}, bytes: Infinity, next: 0 });
      while (field.bytes > most && field.next <= FIELD_DETAILS.length) {
        const simplifier = new Simplifier(documents, FIELD_DETAILS[field.next++] ?? BARE, carries);
        field.schema = simplifier.simplify(given, 2, parents);
        field.bytes = simplifier.isOverflowing ? Infinity : bytesOf(field.schema);
      }
      return field.schema;
    };
  const required = all.filter((one) => one.required).map(({ name }) => name);
  const attempt = (fieldBytes: number, detail: Detail) => ({
    type: 'object',
    properties: Object.fromEntries(
      all.map(({ name, schema, description, carries }) => {
        const simplifier = new Simplifier(documents, detail, carries, fitting(fieldBytes, carries));
        return [name, simplifier.simplify(schema, 1, [], description)];
      }),
    ),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  });
  for (const [fieldBytes, detail] of ATTEMPTS) {
    const schema = attempt(fieldBytes, detail);
    if (bytesOf(schema) <= MAX_BYTES) return schema;
  }
  return attempt(0, LEAST);
}
