import { recordAt } from '@plugdeck/clients';
import { isRecord } from '@plugdeck/core/host';

type Schema = Record<string, unknown>;

/** Text as code. */
export const code = (text: string) => `\`${text}\``;

/** Plain text that Markdown must not read as markup. */
export const prose = (text: unknown) =>
  (typeof text === 'string' ? text : '')
    .replace(/[\\`*<[]|\b_|_\b/g, '\\$&')
    .replace(/\s*\n\s*/g, ' ');

/** A Markdown table, or nothing if it has no rows. */
export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length === 0 ? '' : [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

const literal = (value: unknown) => code(JSON.stringify(value));
const branches = ({ anyOf, oneOf }: Schema) => [anyOf ?? oneOf].flat().filter(isRecord);

function typeOf(schema: Schema): string {
  if (Array.isArray(schema.enum)) return schema.enum.map(literal).join(', ');
  if (branches(schema).length > 0) return [...new Set(branches(schema).map(typeOf))].join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(recordAt(schema, ['items']))}`;
  const type = [schema.type ?? 'any'].flat().map(String).join(' or ');
  const [least, most] = [schema.minimum, schema.maximum].map((bound) => JSON.stringify(bound));
  if (least && most) return `${type}, ${least} to ${most}`;
  return least ? `${type}, from ${least}` : most ? `${type}, up to ${most}` : type;
}

function meaningOf(schema: Schema, required: boolean): string {
  const text = prose(schema.description).replace(/(?<=[^.])$/, '.');
  const saysDefault = /(?:Default|, default):? /.test(text);
  const unsaid = schema.default !== undefined && !saysDefault;
  const empty = ['{}', '[]'].includes(JSON.stringify(schema.default));
  return [text, required && 'Required.', unsaid && !empty && `Default ${literal(schema.default)}.`]
    .filter(Boolean)
    .join(' ');
}

/** Every key of an object schema, at any depth, as rows of its path, type and meaning. */
export function rowsOf(schema: Schema, prefix = ''): string[][] {
  const own = Object.entries(recordAt(schema, ['properties'])).flatMap(([key, value]) => {
    const one = recordAt(value, []);
    // A key that may hold anything and says nothing is one that is accepted and ignored.
    if (Object.keys(one).length === 0) return [];
    const path = prefix ? `${prefix}.${key}` : key;
    const meaning = meaningOf(one, [schema.required].flat().includes(key));
    const inner = rowsOf(one, path);
    // An object that only groups its keys needs no row of its own.
    return inner.length > 0 && !meaning ? inner : [[code(path), typeOf(one), meaning], ...inner];
  });
  return [
    ...own,
    ...(isRecord(schema.items) ? rowsOf(schema.items, `${prefix}[]`) : []),
    ...(isRecord(schema.additionalProperties)
      ? rowsOf(schema.additionalProperties, `${prefix}.NAME`)
      : []),
    ...branches(schema).flatMap((branch) => rowsOf(branch, prefix)),
  ];
}

/** Rows from `rowsOf` as a table. */
export const schemaTable = (first: string, rows: string[][]) =>
  table([first, 'Type', 'Meaning'], rows);
