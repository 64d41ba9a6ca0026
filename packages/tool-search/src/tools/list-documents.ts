import { type Deck, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Library } from '../documents/library.ts';
import { notesOnSkipped } from '../documents/skipped.ts';
import { folderParameter, skippedShape } from './folder-schemas.ts';

/** Adds `list_documents`. */
export function addListDocuments(deck: Deck, library: Library) {
  deck.addTool({
    name: 'list_documents',
    title: 'List documents',
    description: "List the user's own documents by path, with their sizes and dates.",
    keywords: 'files folder directory browse',
    effect: 'read',
    annotations: { openWorldHint: false },
    parameters: z.object({
      folder: folderParameter,
      offset: z.int().min(0).default(0).describe('From an earlier answer. Default 0'),
    }),
    output: z.object({
      documents: z.array(z.object({ path: z.string(), bytes: z.int(), modified: z.string() })),
      total: z.int(),
      nextOffset: z.int().optional().describe('Pass as offset for more. Absent at the end'),
      ...skippedShape,
      notes: z.array(z.string()),
    }),
    async execute({ folder, offset }, call) {
      const { problems, ...listing } = await library.list({ folder, offset }, call.caller);
      const { documents, total, nextOffset, skipped } = listing;
      const notes = [...problems.map((each) => `INCOMPLETE: ${each}`), ...notesOnSkipped(skipped)];
      const lines = documents.map(
        ({ path, bytes, modified }) => `${path} (${bytes} bytes, ${modified})`,
      );
      const share =
        documents.length < total ? `${offset + 1} to ${offset + documents.length} of ` : '';
      const more = nextOffset ? ` Call again with offset=${nextOffset}, or name a folder.` : '';
      const summary = `${share}${total} documents.${more}`;
      return structured([...notes, summary, lines.join('\n')].join('\n\n'), { ...listing, notes });
    },
  });
}
