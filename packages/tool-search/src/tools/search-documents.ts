import { type Deck, ToolError, fenced, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Coverage, Matches } from '../documents/jobs.ts';
import type { Library } from '../documents/library.ts';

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
  filesSearched: z.int(),
  complete: z.boolean().describe('False when some files were not searched; notes say why'),
  notes: z.array(z.string()),
});

function notesOn({ indexed, pending, failed, failures, unmatched }: Coverage & Matches) {
  return [
    pending > 0 &&
      `INCOMPLETE: ${pending} of ${indexed + pending} files are not indexed yet. Search again shortly.`,
    failed > 0 && `INCOMPLETE: ${failed} could not be read in full, such as ${failures.join(' ')}`,
    unmatched.length > 0 && `No searched file has: ${unmatched.join(', ')}.`,
  ].filter((note) => note !== false);
}

/** Adds `search_documents`. */
export function addSearchDocuments(deck: Deck, library: Library, folderNames: string[]) {
  deck.addTool({
    name: 'search_documents',
    title: 'Search documents',
    description: `Search the user's own files (${folderNames.join(', ')}): Markdown, text, HTML, code and PDF. Matches words, not meaning, so try synonyms. Returns ranked passages.`,
    effect: 'read',
    annotations: { openWorldHint: false },
    parameters: z.object({
      query: z.string().trim().min(1).max(400).describe('Plain words, up to 400 characters'),
      maxResults: z.int().min(1).max(10).default(5).describe('1 to 10. Default 5'),
    }),
    output,
    async execute({ query, maxResults }, call) {
      if (!/[\p{L}\p{N}]/u.test(query)) {
        throw new ToolError('The query has no letters or digits. Only words can be searched for.');
      }
      const answer = await library.search(query, maxResults, call);
      const { passages: results, indexed, pending, failed } = answer;
      const notes = notesOn(answer);
      const found = results.map(({ path, heading, line, offset, text }, index) => {
        const place = `${index + 1}. ${path}, line ${line} (offset ${offset})`;
        return `${place}${heading && `: ${heading}`}\n${fenced(text)}`;
      });
      const summary = `${results.length || 'No'} matching passages in ${indexed} files.`;
      return structured([...notes, summary, ...found].join('\n\n'), {
        results,
        filesSearched: indexed,
        complete: pending + failed === 0,
        notes,
      });
    },
  });
}
