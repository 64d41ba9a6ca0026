import * as z from 'zod';
import { withoutMarkup } from './markup.ts';
import type { Provider } from './provider.ts';
import { baseLanguage } from './query-text.ts';

const answer = z.object({
  pages: z.array(z.object({ key: z.string(), title: z.string(), excerpt: z.string().nullish() })),
});

// Japanese has Han characters too, so its own scripts are tried first.
const EDITIONS: [RegExp, string][] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, 'ja'],
  [/\p{sc=Hangul}/u, 'ko'],
  [/\p{sc=Han}/u, 'zh'],
];

export const wikipedia: Provider = {
  label: 'Wikipedia',
  url: 'https://{language}.wikipedia.org',
  needsKey: false,
  requestsPerSecond: 3,
  queryLimit: { characters: 300 },
  lacks: () => ['freshness', 'country'],

  async search({ query, maxResults, language }, { http, url, owner }) {
    const edition = baseLanguage(language) ?? EDITIONS.find(([script]) => script.test(query))?.[1];
    const at = (base: string) => base.replace('{language}', edition ?? 'en');
    const reply = await http.request(`${at(url)}/w/rest.php/v1/search/page`, {
      ...owner,
      headers: { accept: 'application/json' },
      query: { q: query, limit: maxResults },
    });
    const hits = reply.json(answer).pages.map(({ key, title, excerpt }) => ({
      title,
      url: new URL(`/wiki/${encodeURI(key).replace(/[?#]/g, encodeURIComponent)}`, reply.url).href,
      snippet: excerpt,
    }));
    return {
      hits: await withoutMarkup(hits),
      notes: ['These results are from Wikipedia only, not from the whole web.'],
    };
  },
};
