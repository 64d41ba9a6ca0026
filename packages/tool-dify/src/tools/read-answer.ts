import { type Deck, structured } from '@plugdeck/core';
import * as z from 'zod';
import type { Pages } from '../pages.ts';

export function addReadAnswer(deck: Deck, pages: Pages) {
  deck.addTool({
    name: 'read_dify_answer',
    description: 'Read the next part of a long Dify answer, when that answer gives a cursor.',
    effect: 'read',
    annotations: { openWorldHint: false },
    parameters: z.object({ cursor: z.string().trim().max(200).describe('From the previous part') }),
    execute({ cursor }, call) {
      const page = pages.next(call, cursor);
      return structured([page.answer, page.more].filter(Boolean).join('\n\n'), page);
    },
  });
}
