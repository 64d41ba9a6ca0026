import type { Cell } from './results/cells.ts';

/** A value bound to a placeholder. */
export type Param = string | number | boolean | null;

/** How much of a result is kept. */
export interface Caps {
  rows: number;
  bytes: number;
  cellChars: number;
}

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

/** The rows of a result: an array, or something that decodes them when asked. */
export interface Rows {
  readonly length: number;
  at(index: number): Cell[] | undefined;
}

/** What is kept of a statement's result after its transaction has ended. */
export interface Snapshot {
  columns: Column[];
  rows: Rows;
  /** How many rows were read from the database, kept or not. */
  returned: number;
  /** About how much memory the rows take. */
  bytes: number;
  /** Which cap left rows out, if any did. */
  capped?: 'rows' | 'bytes';
  /** What the database warned of, such as a value that it shortened. */
  warnings?: string[];
  /** Sentences on how files were read, where a caller should know. */
  notes?: string[];
  /** Rows that a write inserted, updated or deleted. */
  changed?: number;
  /** How many rows a MySQL insert was given. */
  records?: number;
}

/** One database, of any kind. */
export interface Engine {
  run(job: Job, signal: AbortSignal): Promise<Snapshot>;
  /** What protects the connection to a server, once there was one. */
  protection?(): string | undefined;
  close(): void;
}
