import type { Column, Job } from '../engine.ts';
import type { DataFile } from './folder.ts';

/** What a process that runs DuckDB may take in all. */
export const MEMORY_MB = 3072;

/** A file's table, ready to be queried. */
export interface ImportedTable {
  /** The sheet or key that it came from, if the file has several tables. */
  part?: string;
  /** A Parquet file: the source's own, or a typed copy in the scratch folder. */
  parquet: string;
  rows: number;
  columns: (Column & { note?: string })[];
  /** What was left out or needs care. */
  notes: string[];
}

/** Reads a file, and writes its tables into the folder `into`. */
export interface ImportJob {
  file: DataFile;
  into: string;
}

/** Runs a caller's statement. */
export interface QueryJob extends Job {
  views: { name: string; parquet: string; version: string }[];
  scratch: string;
}
