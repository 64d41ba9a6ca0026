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

function rowsOf(schema: Schema, prefix: string): string[][] {
  const own = Object.entries(recordAt(schema, ['properties'])).flatMap(([key, value]) => {
    const one = recordAt(value, []);
    // A key that may hold anything and says nothing is one that is accepted and ignored.
    if (Object.keys(one).length === 0) return [];
    const path = prefix ? `${prefix}.${key}` : key;
    const required = [schema.required].flat().includes(key);
    const shown =
      one.default === undefined || JSON.stringify(one.default) === '{}' ? '' : literal(one.default);
    return [
      [code(path), typeOf(one), required ? 'required' : shown, prose(one.description)],
      ...rowsOf(one, path),
    ];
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

/** Every key of an object schema, at any depth, as a table. */
export const schemaTable = (first: string, schema: Schema) =>
  table([first, 'Type', 'Default', 'Meaning'], rowsOf(schema, ''));
