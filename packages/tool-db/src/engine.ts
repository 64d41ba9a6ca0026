import type { Cell } from './results/cells.js';
import type { Caps } from './results/collector.js';

/** A value bound to a placeholder. */
export type Param = string | number | boolean | null;

/** One statement to run in a transaction of its own. */
export interface Job {
  /** `catalog` is our own SQL about the schema: read-only like `read`, but not checked first. */
  mode: 'read' | 'write' | 'catalog';
  sql: string;
  params: readonly Param[];
  caps: Caps;
}

/** A result column. Names may repeat. */
export interface Column {
  name: string;
  type: string;
}

/** What is kept of a statement's result after its transaction has ended. */
export interface Snapshot {
  columns: Column[];
  rows: Cell[][];
  /** How many rows were read from the database, kept or not. */
  returned: number;
  /** About how much memory the rows take. */
  bytes: number;
  /** Which cap left rows out, if any did. */
  capped?: 'rows' | 'bytes';
  /** Rows that a write inserted, updated or deleted. */
  changed?: number;
}

/** One database, of any kind. */
export interface Engine {
  run(job: Job, signal: AbortSignal): Promise<Snapshot>;
  close(): void;
}
