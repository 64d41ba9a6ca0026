import * as z from 'zod';
import { messageOf } from '../format.ts';
import { fitsDouble, isRecord, parseExactly, pretty } from '../json.ts';
import type { Field } from './fields.ts';

/** What is in each input, by field name. A choice is its position; several are one to a line. */
export type Texts = ReadonlyMap<string, string>;

/** The lines that hold something. */
export const linesOf = (text: string): string[] =>
  text
    .split(/\r?\n/)
    .map((line) => line.trim())
    .filter(Boolean);

function readNumber(text: string, whole: boolean) {
  const value = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
  if (!(whole ? Number.isInteger(value) : Number.isFinite(value))) {
    throw new RangeError(
      whole ? 'Enter a whole number, like 1200.' : 'Enter a number, like 1200.5.',
    );
  }
  if (!fitsDouble(text)) throw new RangeError('This has too many digits to send exactly.');
  return value;
}

function readJson(text: string, type: string) {
  const value = parseExactly(text);
  if (type !== 'object' || isRecord(value)) return value;
  throw new RangeError('Enter a JSON object, like {"key": "value"}.');
}

function read({ control, type, choices }: Field, text: string): unknown {
  const chosen = (position: string) => choices[Number(position)]?.value;
  if (control === 'number') return readNumber(text.trim(), type === 'integer');
  if (control === 'choice') return chosen(text);
  if (control === 'choices') return linesOf(text).map(chosen);
  if (control === 'lines') return linesOf(text);
  return control === 'json' ? readJson(text.trim(), type) : text;
}

function check({ rules }: Field, value: unknown) {
  const issue = rules && z.fromJSONSchema(rules).safeParse(value).error?.issues[0];
  if (issue) throw new RangeError(`${issue.message}.`);
}

/**
 * The arguments that a form holds, and what is wrong with any input. An empty input is left out, so
 * that the tool's own default applies. Patterns are the server's to check.
 */
export function readValues(fields: readonly Field[], texts: Texts) {
  const values = new Map<string, unknown>();
  const problems = new Map<string, string>();
  for (const field of fields) {
    const text = texts.get(field.name) ?? '';
    const empty = (field.control.endsWith('text') ? text : text.trim()) === '';
    try {
      if (!empty) {
        values.set(field.name, read(field, text));
        check(field, values.get(field.name));
      } else if (field.required) problems.set(field.name, 'This is required.');
    } catch (error) {
      const hint = error instanceof SyntaxError ? '. Text goes in double quotes.' : '';
      problems.set(field.name, messageOf(error) + hint);
    }
  }
  return { values: Object.fromEntries(values), problems };
}

function write({ control, choices }: Field, value: unknown): string {
  const position = (one: unknown) => choices.findIndex((choice) => choice.value === one);
  if (control === 'json') return pretty(value);
  const all = [value].flat();
  if (control.startsWith('choice'))
    return all
      .map(position)
      .filter((at) => at >= 0)
      .join('\n');
  return all.map((one) => (typeof one === 'string' ? one : JSON.stringify(one))).join('\n');
}

/** A form filled in with a value for each field that has one. */
export const textsOf = (fields: readonly Field[], valueOf: (field: Field) => unknown): Texts =>
  new Map(
    fields
      .filter((field) => valueOf(field) !== undefined)
      .map((field) => [field.name, write(field, valueOf(field))]),
  );

/** A form filled in with its fields' defaults. */
export const defaultTexts = (fields: readonly Field[]): Texts =>
  textsOf(fields, ({ fallback }) => fallback);
