import type { Tool } from '@modelcontextprotocol/server';
import { isRecord } from '@plugdeck/core/host';
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';

const FILLER = new Set(
  `a about all am an and any are as at be by can could do does for from has have how i if in is it its
   me my need of on or our please some that the their there this to us want was we what when which will
   with would you your`.split(/\s+/),
);

// The start of a description says what a tool is for. The rest is how to use it.
const INDEXED_CHARACTERS = 2000;

/** Words, also those inside `camelCase` and `snake_case`. Scripts without spaces give pairs. */
function tokenize(text: string): string[] {
  const spaced = text
    .normalize('NFKC')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+/gu, (run) => {
      const letters = Array.from(run);
      return ` ${letters.map((letter, at) => letter + (letters[at + 1] ?? '')).join(' ')} `;
    });
  return (spaced.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((word) => {
    const parts = word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u);
    return parts.length > 1 ? [word, ...parts] : word;
  });
}

function processTerm(term: string) {
  const word = term.toLowerCase();
  return FILLER.has(word) ? null : stemmer(word);
}

function documentOf(
  { name, title, description = '', inputSchema: { properties } }: Tool,
  id: number,
) {
  const parameters = Object.entries(isRecord(properties) ? properties : {}).flatMap(
    ([key, schema]) =>
      isRecord(schema) && typeof schema.description === 'string' ? [key, schema.description] : key,
  );
  return {
    id,
    name: `${name} ${title ?? ''}`,
    description: description.slice(0, INDEXED_CHARACTERS),
    parameters: parameters.join(' ').slice(0, INDEXED_CHARACTERS),
  };
}

/** Indexes tools, and returns the function that ranks them for a query, by BM25. */
export function indexTools(tools: readonly Tool[]): (query: string) => Tool[] {
  const index = new MiniSearch({
    fields: ['name', 'description', 'parameters'],
    tokenize,
    processTerm,
  });
  index.addAll(tools.map(documentOf));
  return (query) => {
    const hits = index.search(query, {
      boost: { name: 2, parameters: 0.3 },
      prefix: (term) => term.length > 3,
      fuzzy: (term) => (term.length > 4 ? 1 : false),
    });
    const named = tools.filter(({ name }) => name === query.trim());
    return [...new Set([...named, ...hits.flatMap(({ id }) => tools[id] ?? [])])];
  };
}
