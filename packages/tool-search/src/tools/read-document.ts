import { type Deck, ToolError, isToolError, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Library } from '../documents/library.ts';
import type { Extractor } from '../extract/extractor.ts';
import type { Extracted } from '../extract/jobs.ts';
import { offsetParameter, partOf, partShape } from '../paging.ts';

/** Adds `read_document`. */
export function addReadDocument(deck: Deck, library: Library, extractor: Extractor) {
  const kept = deck.handles<Extracted>();
  deck.addTool({
    name: 'read_document',
    title: 'Read a document',
    description:
      "Read one of the user's own documents. HTML, PDF and Office files come as Markdown.",
    keywords: 'open file word excel powerpoint',
    effect: 'read',
    annotations: { openWorldHint: false },
    parameters: z.object({
      path: z.string().min(1).max(4096).describe('As search_documents or list_documents gives it'),
      offset: offsetParameter,
    }),
    output: z.object({ path: z.string(), ...partShape }),
    async execute({ path, offset }, call) {
      const file = await library.locate(path, call.caller);
      // One answer for every cause, so that it tells nothing of what lies outside.
      if (!file) {
        throw new ToolError(
          `"${path}" is not a document in the configured folders. Dotfiles, git-ignored files and other file types are left out. Take a path from search_documents.`,
        );
      }
      const key = `${file.stamp} ${file.path}`;
      let document = kept.get(call, key);
      if (!document) {
        document = await extractor
          .extract({ kind: 'file', path: file.path, format: file.format }, call)
          .catch((error: unknown) => {
            throw isToolError(error) ? new ToolError(`${file.name}: ${error.message}`) : error;
          });
        kept.put(call, document, document.text.length * 2, key);
      }
      const { readable, data } = partOf(document.text, offset, document.notes);
      return structured(`File: ${file.name}\n\n${readable}`, { path: file.name, ...data });
    },
  });
}
