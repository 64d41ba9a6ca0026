import { isExactNumber, mapChildren, parseExactJson } from '../json/exact.ts';
import type { JsonSchema } from '../plugin/schema.ts';
import { stepInto } from './json-schema.ts';
import { NUMBER } from './repair.ts';

const allAre = (schemas: JsonSchema[], ...types: unknown[]) =>
  schemas.every(({ type }) => type === 'null' || types.includes(type));

/**
 * Takes the quotes off a number, or puts them on, where the schemas allow only that. No digit is
 * lost: a client written in JavaScript can send a 64-bit id in no other way than in quotes.
 */
export function withDeclaredTypes<Value>(value: Value, schemas: JsonSchema[]): Value {
  if (schemas.length === 0) return value;
  if (isExactNumber(value)) return (allAre(schemas, 'string') ? value.rawJSON : value) as Value;
  if (typeof value === 'string' && allAre(schemas, 'number', 'integer') && NUMBER.test(value)) {
    return parseExactJson(value) as Value;
  }
  return mapChildren(value, (one, key) => withDeclaredTypes(one, stepInto(schemas, key))) as Value;
}
