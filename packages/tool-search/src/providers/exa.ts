import * as z from 'zod';
import type { Provider } from './provider.ts';

const text = z.string().nullish();
const highlights = z.array(z.string()).nullish();
const answer = z.object({
  results: z.array(z.object({ url: z.string(), title: text, highlights, publishedDate: text })),
});

const DAYS = { day: 1, week: 7, month: 31, year: 366 };

const unlessEmpty = (domains: string[]) => (domains.length > 0 ? domains : undefined);

export const exa: Provider = {
  label: 'Exa',
  url: 'https://api.exa.ai',
  needsKey: true,
  lacks: () => ['language'],

  async search(query, { http, url, apiKey, owner }) {
    const since = query.freshness && new Date(Date.now() - DAYS[query.freshness] * 86_400_000);
    const { results } = await http.json(`${url}/search`, answer, {
      ...owner,
      headers: { 'x-api-key': apiKey },
      json: {
        query: query.query,
        numResults: query.maxResults,
        type: 'auto',
        contents: { highlights: true },
        includeDomains: unlessEmpty(query.includeDomains),
        excludeDomains: unlessEmpty(query.excludeDomains),
        startPublishedDate: since?.toISOString(),
        userLocation: query.country,
      },
    });
    return {
      hits: results.map((hit) => ({
        ...hit,
        snippet: hit.highlights?.join(' … '),
        published: hit.publishedDate,
      })),
    };
  },

  explain: ({ status }) => (status === 402 ? 'has no credit left.' : undefined),
};
