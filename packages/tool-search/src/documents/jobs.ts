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

/** The best passages, and the query's words that no document holds. */
export interface Matches {
  passages: (Passage & { path: string })[];
  unmatched: string[];
}

/** How much of the folders a search covered. */
export interface Coverage {
  indexed: number;
  pending: number;
  /** Files and folders that could not be read. */
  failed: number;
  /** The first few of those, each with its reason. */
  failures: string[];
}

/** One search. An empty query asks only for the coverage. */
export interface SearchJob {
  kind: 'search';
  query: string;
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

/** What the indexing worker accepts. */
export type DocumentsJob = (SearchJob | LocateJob) & { setup: Setup };
