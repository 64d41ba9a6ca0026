import * as z from 'zod';
import type { Provider } from './provider.ts';
import { baseLanguage } from './query-text.ts';

const text = z.string().nullish();
const answer = z.object({
  results: z.array(z.object({ url: z.string(), title: text, content: text, published_date: text })),
});
const keylessCap = z.object({
  error: z.object({ code: z.string(), retry_after_seconds: z.number().nullish() }),
});

const OLDER_NAMES: Record<string, string> = { CZ: 'czech republic', TR: 'turkey' };

function countryName(code: string) {
  const name = new Intl.DisplayNames('en', { type: 'region' }).of(code) ?? code;
  return OLDER_NAMES[code] ?? name.toLowerCase().replace('&', 'and');
}

export const tavily: Provider = {
  label: 'Tavily',
  url: 'https://api.tavily.com',
  needsKey: false,

  async search(query, { http, url, apiKey, owner }) {
    const { results } = await http.json(`${url}/search`, answer, {
      ...owner,
      headers: apiKey
        ? { authorization: `Bearer ${apiKey}` }
        : { 'x-tavily-access-mode': 'keyless' },
      json: {
        query: query.query,
        max_results: query.maxResults,
        search_depth: 'basic',
        time_range: query.freshness,
        include_domains: query.includeDomains,
        exclude_domains: query.excludeDomains,
        language: baseLanguage(query.language),
        country: query.country && countryName(query.country),
      },
    });
    return {
      hits: results.map((hit) => ({ ...hit, snippet: hit.content, published: hit.published_date })),
    };
  },

  explain(reply, hasKey) {
    if (reply.status === 432 || reply.status === 433) return "has reached the plan's limit.";
    if (hasKey || ![401, 403, 429].includes(reply.status)) return undefined;
    // The cap's own message is an advertisement, which a model would pass on as advice.
    const seconds = reply.tryJson(keylessCap)?.error.retry_after_seconds;
    const when = seconds ? ` for ${Math.ceil(seconds)} s` : '';
    return `has capped keyless searches${when}. A configured provider has no such cap.`;
  },
};
