import { ToolError } from '@plugdeck/core';
import * as z from 'zod';
import type { Engine, Param, Snapshot } from '../engine.ts';
import { isCut } from '../results/cells.ts';

/** Runs SQL of our own, and gives each row as an object that `row` has checked. */
export type Select = <Row>(row: z.ZodType<Row>, sql: string, ...params: Param[]) => Promise<Row[]>;

/** How much is read of an answer to SQL of our own. */
export const CATALOG_CAPS = { rows: 200_000, bytes: 64_000_000, cellChars: 16_000 };

/** Each row as an object that `row` has checked. NULL is left out. */
export function objectsOf<Row>(row: z.ZodType<Row>, { columns, rows, capped }: Snapshot): Row[] {
  if (capped) throw new ToolError('The schema is too large to list. Query its catalog instead.');
  return Array.from({ length: rows.length }, (_, index) => {
    const cells = rows.at(index) ?? [];
    const fields: Record<string, unknown> = {};
    columns.forEach(({ name }, at) => {
      const cell = cells[at] ?? null;
      fields[name] = isCut(cell) ? `${cell.cut}…(cut)` : (cell ?? undefined);
    });
    return row.parse(fields);
  });
}

/** A `Select` on this engine. */
export const selectFrom =
  (engine: Engine, signal: AbortSignal): Select =>
  async (row, sql, ...params) =>
    objectsOf(row, await engine.run({ mode: 'catalog', sql, params, caps: CATALOG_CAPS }, signal));

/** A table, view or the like. */
export interface Relation {
  schema: string;
  name: string;
  /** How to write it in SQL: quoted, and with its schema, where that is needed. */
  sql: string;
  kind: string;
  /** An estimate, where the engine has one at hand. */
  rows?: number;
  comment?: string;
  /** In another database than the source's own, so listed only when it is asked for by name. */
  elsewhere?: boolean;
}

/** A relation in full. Its lines read like SQL. */
export interface Definition extends Relation {
  columns: string[];
  /** Keys, checks and indexes, and the foreign keys that point here. */
  facts: string[];
  /** A view's SQL. */
  query?: string;
}

/** A column or, without `column`, a relation's own comment. */
export const mentionRow = z.object({
  owner: z.string(),
  name: z.string(),
  column: z.string().optional(),
  comment: z.string().optional(),
});

export type Mention = z.infer<typeof mentionRow>;

/** The server and the login, for a health check. */
export const loginRow = z.object({ version: z.string(), privileged: z.coerce.boolean() });

/** How one kind of database is asked about its schema. */
export interface Catalog {
  /** Every relation outside the system's own schemas, those that need no schema name first. */
  list(select: Select): Promise<Relation[]>;
  /** `all` is the whole list that `relations` were picked from. */
  define(select: Select, relations: Relation[], all: Relation[]): Promise<Definition[]>;
  /** At least the columns and comments that are LIKE this pattern, which is in lower case. */
  search?(select: Select, pattern: string, all: Relation[]): Promise<Mention[]>;
  /** One `loginRow`. */
  login: string;
}

// The reserved words of MySQL and SQLite that people use as names.
const RESERVED = new Set(
  `add all alter and as asc before between both by call case change check collate column commit
  condition constraint create cross cube current_date current_time current_timestamp current_user
  cursor database default delete desc describe distinct drop else empty escape except exists exit
  explain false fetch for force foreign from function grant group groups having if ignore in index
  inner insert int integer intersect interval into is join key keys kill lag lead leading leave left
  like limit lines load lock long loop match mod natural not nothing null of offset on option or
  order out outer over partition precision primary procedure range rank read real references release
  rename repeat replace require restrict return returning right row rows schema select set show signal
  sql system table then to transaction trigger true union unique update usage use using values when
  where while window with write`.split(/\s+/),
);

/** `name` as SQL, in `quote` marks if it needs them. */
export function identifier(name: string, quote: '"' | '`'): string {
  if (/^[a-z_]\w*$/i.test(name) && !RESERVED.has(name.toLowerCase())) return name;
  return quote + name.replaceAll(quote, quote + quote) + quote;
}

/** The parts that are there, as one line. */
export const line = (...parts: (string | false | undefined)[]): string =>
  parts.filter(Boolean).join(' ');

/** What a foreign key does to its rows when their parent changes, unless that is only to refuse. */
export const keyAction = (event: 'UPDATE' | 'DELETE', action = ''): string | false =>
  /^(?:CASCADE|SET)/.test(action) && `ON ${event} ${action}`;

/** Rows with the same key together, in their first order. */
export function groupBy<Row>(rows: readonly Row[], key: (row: Row) => unknown): [Row, ...Row[]][] {
  const groups = new Map<unknown, [Row, ...Row[]]>();
  for (const row of rows) {
    const group = groups.get(key(row));
    if (group) group.push(row);
    else groups.set(key(row), [row]);
  }
  return [...groups.values()];
}
