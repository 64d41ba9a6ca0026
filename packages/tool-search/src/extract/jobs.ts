/** The formats of text documents, workbooks, presentations and books. */
export const OFFICE_FORMATS = ['docx', 'xlsx', 'pptx', 'odt', 'ods', 'odp', 'rtf', 'epub'] as const;
/** One of `OFFICE_FORMATS`. */
export type OfficeFormat = (typeof OFFICE_FORMATS)[number];

/** What a file or a page is read as. */
export type Format = OfficeFormat | 'html' | 'pdf' | 'json' | 'markdown' | 'text';

/** Whether a file of this format is text, which needs no parser. */
export const isPlain = (format: Format) =>
  format === 'text' || format === 'markdown' || format === 'json';

/** A page or a file as Markdown or plain text. */
export interface Extracted {
  title?: string;
  text: string;
  /** What a reader must know about text that is missing or damaged. */
  notes: string[];
  /** The one of those notes that makes a search incomplete. */
  lost?: string;
}

/** A file whose path holds no symbolic link. */
export interface FileJob {
  kind: 'file';
  path: string;
  format: Format;
}

/** A downloaded page. */
export interface PageJob {
  kind: 'page';
  bytes: Uint8Array;
  contentType: string;
  url: string;
}

/** Whether a robots.txt allows a URL. Thousands of wildcard rules would stall the server. */
export interface RobotsJob {
  kind: 'robots';
  rules: string;
  url: string;
}

/** What the extraction worker accepts. It answers a `RobotsJob` with a boolean. */
export type ExtractJob = FileJob | PageJob | RobotsJob;
