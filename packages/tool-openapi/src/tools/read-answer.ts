import { type Deck, text } from '@plugdeck/core';
import * as z from 'zod';
import type { Pages } from '../pages.ts';

export function addReadAnswer(deck: Deck, pages: Pages) {
  deck.addTool({
    name: 'read_api_answer',
    description: "Read on in an API's answer that was cut short and gave a cursor.",
    effect: 'read',
    auxiliary: true,
    annotations: { openWorldHint: false },
    parameters: z.object({ cursor: z.string().trim().max(200) }),
    execute: ({ cursor }, call) => pages.next(call, cursor).map(text),
  });
}
