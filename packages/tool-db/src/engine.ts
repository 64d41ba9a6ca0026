import type { Cell } from './results/cells.ts';
import type { Statement } from './sql/script.ts';

/** A value bound to a placeholder. */
export type Param = string | number | boolean | null;

/** How much of a result is kept. */
export interface Caps {
  rows: number;
  bytes: number;
  cellChars: number;
  /** Sends the rows to a file instead of keeping them. */
  spool?: SpoolTarget;
}

/** The file that an export's rows are appended to. */
export interface SpoolTarget {
  path: string;
  format: 'csv' | 'json';
}

/** One statement to run in a read-only transaction of its own. */
export interface Job {
  /** `catalog` is our own SQL about the schema: it is not checked first. */
  mode: 'read' | 'catalog';
  sql: string;
  params: readonly Param[];
  caps: Caps;
  /** Keeps the row cap from the server, where it would change the plan. Rows are still capped. */
  planFreely?: boolean;
  /** PostgreSQL: SQL of our own that runs first, and what undoes it where a rollback does not. */
  setUp?: { sql: string; params: readonly Param[]; undo: string };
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
  /** Of rows sent to a file: the text still to append, how many values were escaped, and what went wrong. */
  spooled?: { rest: string; escaped: number; problem?: string };
  /** Rows that a write inserted, updated or deleted. */
  changed?: number;
  /** Rows that an update found, where the engine counts them apart from those that it changed. */
  matched?: number;
  /** Whether the rows are a query plan. */
  plan?: boolean;
}

/** What a caller asks to have written. */
export interface WriteRequest {
  /** One statement or several. */
  sql: string;
  params: readonly Param[];
  dryRun?: boolean;
  expectRows?: number;
}

/** Checked statements, to run as one transaction. */
export interface Transaction {
  /** `compile` runs nothing: it only lets the database object to the statements. */
  mode: 'commit' | 'dry-run' | 'compile';
  statements: readonly Statement[];
  expectRows?: number;
  caps: Caps;
}

/** What a transaction did. */
export interface WriteResult {
  /** One for each statement. Only the last one with columns keeps its rows. */
  results: Snapshot[];
  /** For a dry run: what else would change, and what the rollback left. */
  notes: string[];
}

/** The writing side of an engine. */
export interface Writer {
  /** The request's statements, unless the engine could not run them as asked. Changes nothing. */
  check(request: WriteRequest, signal: AbortSignal): Promise<Statement[]>;
  run(transaction: Transaction, signal: AbortSignal): Promise<WriteResult>;
}

/** One database, of any kind. */
export interface Engine {
  run(job: Job, signal: AbortSignal): Promise<Snapshot>;
  writer?: Writer;
  /** What protects the connection to a server, once there was one. */
  protection?(): string | undefined;
  close(): void;
}
