import { isAscii } from 'node:buffer';
import { fenced } from '@plugdeck/core';
import { ToolError } from '@plugdeck/core/worker';
import { charsetOfPage, readText } from './decode.ts';
import {
  type Extracted,
  type FileJob,
  type Format,
  OFFICE_FORMATS,
  type PageJob,
  isPlain,
} from './jobs.ts';
import { withAbsoluteLinks } from './markdown-links.ts';
import { guardMemory } from './memory-guard.ts';
import { readListedFile } from './read-file.ts';

const FORMATS: [RegExp, Format][] = [
  [/^(?:text\/html|application\/xhtml\+xml)$/, 'html'],
  [/\.wordprocessingml\./, 'docx'],
  [/\.spreadsheetml\./, 'xlsx'],
  [/\.presentationml\./, 'pptx'],
  [/[/+-](?:nd)?json$/, 'json'],
  [/^text\/(?:x-)?markdown$/, 'markdown'],
  [/^text\/|[/+-](?:xml|javascript|yaml|toml|sql|sh)$/, 'text'],
];

function formatOf(type: string, bytes: Uint8Array, url: string): Format {
  const start = Buffer.from(bytes.subarray(0, 512)).toString('latin1');
  // Servers often send a PDF as a download of no particular type.
  if (start.startsWith('%PDF-') || type === 'application/pdf') return 'pdf';
  const named = OFFICE_FORMATS.find((each) =>
    new URL(url).pathname.toLowerCase().endsWith(`.${each}`),
  );
  if (named && /^(?:PK|\{\\rtf)/.test(start)) return named;
  const format = FORMATS.find(([pattern]) => pattern.test(type))?.[1];
  if (format) return format;
  if (/^$|\/octet-stream$/.test(type) && !start.includes('\0')) {
    return /<(?:!doctype html|html|body)\b/i.test(start) ? 'html' : 'text';
  }
  const name = type.slice(0, 80) || 'binary data';
  throw new ToolError(`It is ${name}. Only HTML, PDF, Office files, JSON and text can be read.`);
}

async function convert(bytes: Uint8Array, format: Format, charset?: string, url?: string) {
  if (!isPlain(format) && format !== 'html') {
    guardMemory();
    if (format === 'pdf') return (await import('./pdf/read.ts')).readPdf(bytes);
    return (await import('./office.ts')).readOffice(bytes, format);
  }
  const { text, encoding } = readText(
    bytes,
    format === 'html' ? { charset: charsetOfPage(bytes, charset), webPage: true } : { charset },
  );
  const extracted: Extracted =
    format === 'html' ? (await import('./html/read.ts')).readHtml(text, url) : { text, notes: [] };
  // A few accents fit several encodings, so the guess can be wrong.
  if (format !== 'html' && !charset && !encoding.startsWith('utf-') && !isAscii(bytes)) {
    extracted.notes.push(`It names no encoding, and was read as ${encoding}.`);
  }
  if (extracted.text.includes('\uFFFD')) {
    extracted.notes.push('Some bytes are not valid in its encoding, and appear as \uFFFD.');
  }
  return extracted;
}

/** A local file, whole. */
export const convertFile = ({ path, format }: FileJob) =>
  convert(readListedFile(path, format), format);

/** The main content of a downloaded page. */
export async function convertPage({ bytes, contentType, url }: PageJob): Promise<Extracted> {
  const format = formatOf(
    contentType
      .replace(/[;,].*/, '')
      .trim()
      .toLowerCase(),
    bytes,
    url,
  );
  const charset = /charset\s*=\s*["']?([\w:.-]{1,40})/i.exec(contentType)?.[1];
  const page = await convert(bytes, format, charset, url);
  if (format === 'markdown') return { ...page, text: withAbsoluteLinks(page.text, url) };
  // JSON stays as it was sent: parsing it would round large numbers.
  return format === 'json' ? { ...page, text: fenced(page.text.trim(), 'json') } : page;
}
