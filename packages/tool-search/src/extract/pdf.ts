import { fileURLToPath } from 'node:url';
import { ToolError } from '@plugdeck/core/worker';
import { extractText, getDocumentProxy } from 'unpdf';
import { tidy } from './decode.js';
import type { Extracted } from './jobs.js';

// This file runs only as part of a bundle in dist/workers.
const CHARACTER_MAPS = `${fileURLToPath(new URL('../assets/cmaps', import.meta.url))}/`;

async function pagesOf(bytes: Uint8Array) {
  const options = { cMapUrl: CHARACTER_MAPS, cMapPacked: true, verbosity: 0 };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options);
  try {
    return (await extractText(pdf)).text.map((page) => tidy(page).trim());
  } finally {
    await pdf.loadingTask.destroy();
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
