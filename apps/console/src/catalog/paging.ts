import { fieldsOf } from '../form/fields.ts';
import { isRecord } from '../json.ts';
import type { Answer, Entry } from './entries.ts';

// Each argument that continues a result, with the keys of a result's data that hold its next value.
const CONTINUATIONS = { cursor: ['nextCursor', 'next_cursor', 'cursor'], offset: ['nextOffset'] };

/** An entry's inputs. A cursor is not one: left in the form, it would bring back an old result. */
export const inputsOf = ({ schema, effect }: Entry) =>
  fieldsOf(schema).filter(
    ({ name, required }) => name !== 'cursor' || required || effect !== 'read',
  );

/** The arguments that get the page after `answer`, if it has one. A write is never repeated. */
export function nextPageOf(entry: Entry, args: Record<string, unknown>, { data }: Answer) {
  if (entry.effect !== 'read' || !isRecord(data)) return undefined;
  const names = fieldsOf(entry.schema).map(({ name }) => name);
  for (const [name, keys] of Object.entries(CONTINUATIONS)) {
    const value = keys.map((key) => data[key]).find(Boolean);
    if (names.includes(name) && value && value !== args[name]) return { ...args, [name]: value };
  }
  return undefined;
}
