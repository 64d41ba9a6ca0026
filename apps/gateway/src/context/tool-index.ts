import { setImmediate as nextTurn } from 'node:timers/promises';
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

// A query word also matches longer words from this length, and misspelt ones above it.
const PREFIX_LENGTH = 4;
// A start that the tools' words have more often than this says nothing, and is slow to look up.
const COMMON_PREFIX_USES = 10_000;
const TURN_MS = 10;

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

function termOf(word: string) {
  const lower = word.toLowerCase();
  return FILLER.has(lower) ? null : stemmer(lower);
}

/** A tool, with the words that it is also searched by. */
type Indexed = Tool & { keywords?: string };

function documentOf(
  { name, title, description = '', keywords = '', inputSchema: { properties } }: Indexed,
  id: number,
) {
  const parameters = Object.entries(isRecord(properties) ? properties : {}).flatMap(
    ([key, schema]) =>
      isRecord(schema) && typeof schema.description === 'string' ? [key, schema.description] : key,
  );
  return {
    id,
    name: `${name} ${title ?? ''}`.slice(0, INDEXED_CHARACTERS),
    description: `${keywords} ${description}`.slice(0, INDEXED_CHARACTERS),
    parameters: parameters.join(' ').slice(0, INDEXED_CHARACTERS),
  };
}

/** Yields the items, and lets other requests run whenever the work on them has taken a while. */
async function* inTurns<Item>(items: Iterable<Item>) {
  let since = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - since < TURN_MS) continue;
    await nextTurn();
    since = performance.now();
  }
}

/** Ranks tools for a query, best first. */
export type Ranker = (query: string, signal?: AbortSignal) => Promise<Tool[]>;

/** Indexes tools for ranking by BM25. */
export async function indexTools(tools: readonly Indexed[]): Promise<Ranker> {
  const prefixUses = new Map<string, number>();
  const usesOf = (term: string) => prefixUses.get(term.slice(0, PREFIX_LENGTH)) ?? 0;
  const index = new MiniSearch({
    fields: ['name', 'description', 'parameters'],
    tokenize,
    processTerm(word) {
      const term = termOf(word);
      if (term) prefixUses.set(term.slice(0, PREFIX_LENGTH), usesOf(term) + 1);
      return term;
    },
  });
  for await (const [id, tool] of inTurns(tools.entries())) index.add(documentOf(tool, id));

  function hitsFor(term: string) {
    const loose = usesOf(term) <= COMMON_PREFIX_USES;
    return index.search(term, {
      tokenize: (text) => [text],
      processTerm: (text) => text,
      boost: { name: 2, parameters: 0.3 },
      prefix: loose && term.length >= PREFIX_LENGTH,
      fuzzy: loose && term.length > PREFIX_LENGTH ? 1 : false,
    });
  }

  // One term at a time, each once, so that a long query neither stalls others nor piles up hits.
  return async (query, signal) => {
    const terms = Map.groupBy(
      tokenize(query).flatMap((word) => termOf(word) ?? []),
      (term) => term,
    );
    const totals = new Map<number, { score: number; terms: number }>();
    for await (const [term, { length: repeats }] of inTurns(terms)) {
      signal?.throwIfAborted();
      for (const { id, score } of hitsFor(term)) {
        const total = totals.getOrInsert(id, { score: 0, terms: 0 });
        total.score += score * repeats;
        total.terms++;
      }
    }
    const ranked = [...totals]
      .sort(([, a], [, b]) => b.score * b.terms - a.score * a.terms)
      .flatMap(([id]) => tools[id] ?? []);
    return [...new Set([...tools.filter(({ name }) => name === query.trim()), ...ranked])];
  };
}
