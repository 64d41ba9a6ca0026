import * as z from 'zod';
import type { Select } from '../schema/catalog.ts';

/** One thing that `check_database` looks at. */
export interface Topic {
  title: string;
  /** Whether its findings are figures to weigh, and not problems. */
  informs?: boolean;
  /** What to do about its findings. */
  advice?: string;
  /** The findings, the most important first. A failure is reported as something not seen. */
  find: Finder;
  /** Why the findings may be incomplete, such as a privilege that the login lacks. */
  blindSpots?: Finder;
}

export type Finder = (select: Select) => Promise<string[]>;

const QUERY_CHARS = 200;
const findingRow = z.object({ line: z.string(), query: z.string().optional() });

/** A statement on one line, without its strings, which may be passwords or personal data. */
function excerpt(query: string) {
  const text = query
    .replace(/'(?:[^'\\]|\\.)*(?:'|\\?$)/gs, "'…'")
    .replace(/\s+/g, ' ')
    .trim();
  return text.length > QUERY_CHARS ? `${text.slice(0, QUERY_CHARS).toWellFormed()}…` : text;
}

/** Finds the `line` of each row that the SQL gives, followed by its `query` if it has one. */
export const lines =
  (sql: string): Finder =>
  async (select) => {
    const rows = await select(findingRow, sql);
    return rows.map(({ line, query }) => (query ? `${line}: ${excerpt(query)}` : line));
  };
