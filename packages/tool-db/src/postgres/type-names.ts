import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { Column, Engine } from '../engine.ts';
import { selectFrom } from '../schema/catalog.ts';

const TYPE_NAMES = `select o::text as oid, pg_catalog.format_type(o, null) as name
  from pg_catalog.unnest($1::oid[]) o`;
const typeRow = z.object({ oid: z.string(), name: z.string() });

/** Gives a function that replaces the OID in each column's `type` by the type's name. */
export function typeNamer(server: Engine) {
  const typeNames = new LRUCache<string, string>({ max: 2000, ttl: 60_000 });

  return async (columns: Column[], signal: AbortSignal): Promise<void> => {
    const names = new Map(columns.map(({ type }) => [type, typeNames.get(type)]));
    const missing = [...names.keys()].filter((oid) => !names.get(oid));
    if (missing.length > 0) {
      const rows = await selectFrom(server, signal)(typeRow, TYPE_NAMES, `{${missing.join()}}`);
      for (const { oid, name } of rows) {
        const short = name.replace(' without time zone', '').replace(' with time zone', 'tz');
        names.set(oid, short);
        typeNames.set(oid, short);
      }
    }
    for (const column of columns) column.type = names.get(column.type) ?? column.type;
  };
}
