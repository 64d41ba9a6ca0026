import { fileURLToPath } from 'node:url';
import { ToolError } from '@plugdeck/core/worker';
import { tidy } from '../decode.ts';
import type { Extracted } from '../jobs.ts';
import { linesOf } from './lines.ts';
import { textOfLines } from './tables.ts';

// This file runs only as part of a bundle in dist/workers.
const CHARACTER_MAPS = `${fileURLToPath(new URL('../assets/cmaps', import.meta.url))}/`;

// A line that would pass for a heading, or hide the page headings after it in a code block.
const LOOKS_LIKE_MARKDOWN = /^ {0,3}(?:#+ |```|~~~|[=-]+$)/gm;

// @ts-expect-error -- it has no types. Loaded, it registers itself and parses in this process.
await import('pdfjs-dist/legacy/build/pdf.worker.min.mjs');
const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs');

async function pagesOf(bytes: Uint8Array) {
  const task = getDocument({
    data: new Uint8Array(bytes),
    cMapUrl: CHARACTER_MAPS,
    verbosity: 0,
  });
  try {
    const pdf = await task.promise;
    const pages: string[] = [];
    while (pages.length < pdf.numPages) {
      const { items } = await (await pdf.getPage(pages.length + 1)).getTextContent();
      const text = textOfLines(linesOf(items.filter((item) => 'str' in item)));
      pages.push(tidy(text).trim().replace(LOOKS_LIKE_MARKDOWN, '\\$&'));
    }
    return pages;
  } finally {
    await task.destroy();
  }
}

/** The text of a PDF, with a heading for each page. */
export async function readPdf(bytes: Uint8Array): Promise<Extracted> {
  const pages = await pagesOf(bytes).catch((error: unknown) => {
    const locked = error instanceof Error && error.name === 'PasswordException';
    throw new ToolError(locked ? 'The PDF needs a password.' : 'The PDF is damaged.');
  });
  const blank = pages.filter((page) => page === '').length;
  if (blank === pages.length) throw new ToolError('The PDF holds no text. A scan needs OCR first.');
  return {
    text: pages.map((page, index) => `## Page ${index + 1}\n\n${page}`).join('\n\n'),
    notes: blank ? [`${blank} of ${pages.length} pages hold no text; they may be scans.`] : [],
  };
}
