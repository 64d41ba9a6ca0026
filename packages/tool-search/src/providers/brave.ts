import * as z from 'zod';
import { withoutMarkup } from './markup.ts';
import type { Provider } from './provider.ts';
import { baseLanguage, isTraditional, withSiteOperators } from './query-text.ts';

const text = z.string().nullish();
const hit = z.object({ url: z.string(), title: text, description: text, page_age: text });
// `web` is absent when nothing matches, so `type` is what tells an answer from any other JSON.
const answer = z.union([
  z.object({ web: z.object({ results: z.array(hit) }) }),
  z.object({ type: z.literal('search'), web: z.null().optional() }),
]);
const refusal = z.object({ error: z.object({ code: z.string() }) });

const LIMIT = { characters: 400, words: 50 };
const MEANINGS: Record<string, string> = {
  SUBSCRIPTION_TOKEN_INVALID: 'rejected the API key. Check it.',
  OPTION_NOT_IN_PLAN: 'says that the key is for a plan without web search.',
  QUOTA_LIMITED: "has reached the plan's limit.",
};

function searchLanguage(tag: string) {
  const language = baseLanguage(tag);
  if (language === 'zh') return isTraditional(tag) ? 'zh-hant' : 'zh-hans';
  if (language === 'pt') return tag.endsWith('-PT') ? 'pt-pt' : 'pt-br';
  return language === 'ja' ? 'jp' : language;
}

export const brave: Provider = {
  label: 'Brave',
  url: 'https://api.search.brave.com',
  needsKey: true,
  requestsPerSecond: 1,
  queryLimit: LIMIT,
  operatorLimit: LIMIT,

  async search(query, { http, url, apiKey, owner }) {
    const { web } = await http.json(`${url}/res/v1/web/search`, answer, {
      ...owner,
      headers: { 'x-subscription-token': apiKey },
      query: {
        q: withSiteOperators(query),
        count: query.maxResults,
        freshness: query.freshness && `p${query.freshness.charAt(0)}`,
        country: query.country,
        search_lang: query.language && searchLanguage(query.language),
        text_decorations: false,
      },
    });
    const hits = (web?.results ?? []).map((result) => ({
      ...result,
      snippet: result.description,
      published: result.page_age,
    }));
    return { hits: await withoutMarkup(hits) };
  },

  explain: (reply) => MEANINGS[reply.tryJson(refusal)?.error.code ?? ''],
};
