import { ToolError, characterStart, text as textBlock, textPage } from '@plugdeck/core';

// Room for the note that follows a page.
const NOTE = 300;
const AROUND = 100;
const MOST_MATCHES = 50;
const LONGEST_SEARCH = 200;

// İ is the one letter whose lower case is longer, which would move every offset after it.
const fold = (text: string) => text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');

/** The text from `offset`, then a note on how to go on. Together they fit in `limit` characters. */
export function pageOf(text: string, handle: string, offset: number, limit: number) {
  const { content, start, end } = textPage(text, offset, limit - NOTE);
  const next =
    end < text.length
      ? `For more, call read_result with handle "${handle}" and offset ${end}, or with search.`
      : 'This is the end.';
  return [
    textBlock(content),
    textBlock(`[Characters ${start} to ${end} of ${text.length}. ${next}]`),
  ];
}

/** Where `search` occurs from `offset` on, each place with its surroundings. */
export function matchesIn(text: string, search: string, offset: number, limit: number): string {
  if (search.length > LONGEST_SEARCH)
    throw new ToolError(`Search for at most ${LONGEST_SEARCH} characters.`);
  const [haystack, needle] = [fold(text), fold(search)];
  const next = (from: number) => haystack.indexOf(needle, from);
  const found: string[] = [];
  let room = limit - NOTE;
  for (let index = next(offset); index >= 0; index = next(index + needle.length)) {
    const before = text.slice(characterStart(text, Math.max(0, index - AROUND)), index);
    const after = text.slice(index, characterStart(text, index + search.length + AROUND));
    const place = `At offset ${index}: ${before}${after}`;
    room -= place.length + 2;
    if (room < 0 || found.length === MOST_MATCHES) {
      return [...found, `[There are more. Search again with offset ${index}.]`].join('\n\n');
    }
    found.push(place);
  }
  const scope = offset > 0 ? ` from offset ${offset} on` : '';
  return [...found, `[${found.length} found${scope}, in ${text.length} characters.]`].join('\n\n');
}
