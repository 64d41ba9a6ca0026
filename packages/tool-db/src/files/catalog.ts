import { type Catalog, type Definition, identifier, line } from '../schema/catalog.ts';
import { quoted } from './names.ts';
import { type Table, type Tables, hasParts } from './tables.ts';

// What DuckDB reserves besides the words that other engines do.
const RESERVED = new Set(
  `analyse analyze anti any array asof asymmetric at authorization binary cast collation
  concurrently deferrable do end freeze full glob ilike initially isnull lambda lateral notnull only
  overlaps pivot placing positional qualify semi similar some summarize symmetric tablesample unpack
  unpivot variadic verbose`.split(/\s+/),
);

const nameInSql = (name: string) =>
  RESERVED.has(name.toLowerCase()) ? quoted(name) : identifier(name, '"');

function definitionOf({ name, file, data, problem }: Table): Definition {
  return {
    schema: 'main',
    name,
    sql: nameInSql(name),
    kind: problem ? 'unreadable' : 'table',
    rows: data?.rows,
    comment: problem ?? file.fileName,
    columns: (data?.columns ?? []).map((column) =>
      line(nameInSql(column.name), column.type, column.note && `-- ${column.note}`),
    ),
    facts: (data?.notes ?? []).map((note) => `-- ${note}`),
  };
}

/** A source's files as tables. A file that cannot be read is listed with the reason. */
export function catalogOf(tables: Tables, waitMs: number): Catalog {
  return {
    list: async () => (await tables.list(hasParts, waitMs)).map(definitionOf),
    async define(_, relations) {
      const names = new Set(relations.map(({ name }) => name));
      const all = await tables.list(({ table }) => names.has(table), waitMs);
      return all.filter(({ name }) => names.has(name)).map(definitionOf);
    },
    login: "SELECT 'DuckDB ' || version() AS version, false AS privileged",
  };
}
