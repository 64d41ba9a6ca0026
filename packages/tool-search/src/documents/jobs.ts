import type { Format } from '../extract/jobs.ts';

/** What the index is built from. Every job carries it, so a restarted worker needs nothing else. */
export interface Setup {
  folders: string[];
  extractWorker: string;
}

/** A file that may be searched and read. */
export interface ListedFile {
  /** Absolute, and free of links. */
  path: string;
  /** As callers see it: the folder's name, then the path within. */
  name: string;
  format: Format;
  size: number;
  modifiedMs: number;
  /** Changes whenever the content does. */
  stamp: string;
}

/** A piece of a document, small enough to quote. */
export interface Passage {
  /** The headings above it, outermost first. */
  heading: string;
  line: number;
  offset: number;
  text: string;
}

/** Counting takes time, so a search stops counting its matches here. */
export const MAX_COUNTED = 10_000;

/** The best passages, and the query's words that no document holds. */
export interface Matches {
  passages: (Passage & { path: string })[];
  unmatched: string[];
  /** How many passages hold any of the words. Absent past `MAX_COUNTED`. */
  total?: number;
}

/** Whether an absolute path is within the folder that a call names. */
export type Scope = (path: string) => boolean;

/** How many files of each kind are left out, such as `.png`. */
export type Skipped = { kind: string; count: number }[];

/** One page of the list of documents. */
export interface Listing {
  documents: { path: string; bytes: number; modified: string }[];
  total: number;
  nextOffset?: number;
  skipped: Skipped;
  /** The first few folders that are not fully listed, each with its reason. */
  problems: string[];
}

/** How much of the folders a search covered. */
export interface Coverage {
  indexed: number;
  pending: number;
  /** Files and folders that could not be read. */
  failed: number;
  /** The first few of those, each with its reason. */
  failures: string[];
  skipped: Skipped;
}

/** One search. An empty query asks only for the coverage. */
export interface SearchJob {
  kind: 'search';
  query: string;
  folder?: string;
  limit: number;
  /** Whether to look for changes first. */
  refresh: boolean;
  /** Whether to search even though files are pending. */
  partial: boolean;
}

/** Finds the file that a caller names. */
export interface LocateJob {
  kind: 'locate';
  path: string;
}

/** Asks for a page of the list of documents. */
export interface ListJob {
  kind: 'list';
  folder?: string;
  offset: number;
}

/** What the indexing worker accepts. */
export type DocumentsJob = (SearchJob | LocateJob | ListJob) & { setup: Setup };
