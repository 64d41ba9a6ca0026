import { ToolError, textPage } from '@plugdeck/core';
import * as z from 'zod';

// An answer holds the part twice, as text and as data.
const PART_CHARACTERS = 16_000;

/** The `offset` argument of the tools that read a long text. */
export const offsetParameter = z
  .int()
  .min(0)
  .default(0)
  .describe('Character to start at, from an earlier answer. Default 0');

/** What those tools say of the part that they return. */
export const partShape = {
  content: z.string(),
  offset: z.int(),
  totalCharacters: z.int(),
  nextOffset: z.int().optional().describe('Pass as offset to read on. Absent at the end'),
  notes: z.array(z.string()),
};

/** The part of `text` that starts at `offset`, as data and as a reader sees it. */
export function partOf(text: string, offset: number, notes: string[]) {
  const totalCharacters = text.length;
  if (offset > 0 && offset >= totalCharacters) {
    throw new ToolError(`offset ${offset} is past the end: there are ${text.length} characters.`);
  }
  const { content, start, end, next: nextOffset } = textPage(text, offset, PART_CHARACTERS);
  const next = nextOffset ? `Call again with offset=${nextOffset} for more.` : 'This is the end.';
  const whole = content.length === totalCharacters;
  const position = whole ? [] : [`[Characters ${start} to ${end} of ${totalCharacters}. ${next}]`];
  return {
    data: { content, offset: start, totalCharacters, nextOffset, notes },
    readable: [...notes.map((note) => `Note: ${note}`), content, ...position].join('\n\n'),
  };
}
