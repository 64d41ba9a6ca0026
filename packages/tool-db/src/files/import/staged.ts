import type { DuckDBConnection } from '@duckdb/node-api';
import type { TypedColumn } from './columns.ts';

/** How to select a table from the rows in `staged`. */
export interface StagedTable {
  /** Its sheet or key. */
  part?: string;
  columns: (TypedColumn & { name: string })[];
  notes: string[];
}

/** Loads each table of a file into `staged`, in turn. It may use the file `temporary`. */
export type Reader = (
  bytes: Buffer,
  db: DuckDBConnection,
  temporary: string,
) => AsyncIterable<StagedTable>;
