import { type Deck, ToolError, fenced, structured } from '@plugdeck/core';
import * as z from 'zod';
import { type Coverage, MAX_COUNTED, type Matches } from '../documents/jobs.ts';
import type { Library } from '../documents/library.ts';
import { notesOnSkipped, skipsDocuments } from '../documents/skipped.ts';
import { folderParameter, skippedShape } from './folder-schemas.ts';

const output = z.object({
  results: z.array(
    z.object({
      path: z.string(),
      heading: z.string(),
      line: z.int(),
      offset: z.int().describe('Pass to read_document to read on from here'),
      text: z.string(),
    }),
  ),
  totalMatches: z
    .int()
    .optional()
    .describe(`Passages with any of the words. Absent past ${MAX_COUNTED}`),
  filesSearched: z.int(),
  ...skippedShape,
  complete: z.boolean().describe('False when some documents were not searched; notes say why'),
  notes: z.array(z.string()),
});

function notesOn({ indexed, pending, failed, failures, skipped, unmatched }: Coverage & Matches) {
  return [
    pending > 0 &&
      `INCOMPLETE: ${pending} of ${indexed + pending} files are not indexed yet. Search again shortly.`,
    failed > 0 && `INCOMPLETE: ${failed} could not be read in full, such as ${failures.join(' ')}`,
    ...notesOnSkipped(skipped),
    unmatched.length > 0 && `No searched file has: ${unmatched.join(', ')}.`,
  ].filter((note) => note !== false);
}

function summaryOf({ passages: { length }, total, indexed }: Coverage & Matches) {
  const searched = `${indexed} files were searched.`;
  if (total === length) return `${length || 'No'} matching passages. ${searched}`;
  return `The best ${length} of ${total ?? `over ${MAX_COUNTED}`} matching passages. ${searched} For more, raise maxResults, use other words or name a folder.`;
}

/** Adds `search_documents`. */
export function addSearchDocuments(deck: Deck, library: Library, folderNames: string[]) {
  deck.addTool({
    name: 'search_documents',
    title: 'Search documents',
    description: `Search the user's own files (${folderNames.join(', ')}): Markdown, text, HTML, code, PDF, Word, Excel and PowerPoint. Matches words, not meaning, so try synonyms. Returns ranked passages.`,
    keywords: 'find notes local folder',
    effect: 'read',
    annotations: { openWorldHint: false },
    parameters: z.object({
      query: z.string().trim().min(1).max(400).describe('Plain words, up to 400 characters'),
      folder: folderParameter,
      maxResults: z.int().min(1).max(10).default(5).describe('1 to 10. Default 5'),
    }),
    output,
    async execute({ query, folder, maxResults }, call) {
      if (!/[\p{L}\p{N}]/u.test(query)) {
        throw new ToolError('The query has no letters or digits. Only words can be searched for.');
      }
      const answer = await library.search({ query, folder, limit: maxResults }, call);
      const { passages: results, total, indexed, pending, failed, skipped } = answer;
      const notes = notesOn(answer);
      const found = results.map(({ path, heading, line, offset, text }, index) => {
        const place = `${index + 1}. ${path}, line ${line} (offset ${offset})`;
        return `${place}${heading && `: ${heading}`}\n${fenced(text)}`;
      });
      return structured([...notes, summaryOf(answer), ...found].join('\n\n'), {
        results,
        totalMatches: total,
        filesSearched: indexed,
        skipped,
        complete: pending + failed === 0 && !skipsDocuments(skipped),
        notes,
      });
    },
  });
}
