/** What a file or a page is read as. */
export type Format = 'html' | 'pdf' | 'json' | 'markdown' | 'text';

/** A page or a file as Markdown or plain text. */
export interface Extracted {
  title?: string;
  text: string;
  /** What a reader must know about text that is missing or damaged. */
  notes: string[];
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
