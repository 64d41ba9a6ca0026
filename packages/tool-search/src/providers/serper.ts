import * as z from 'zod';
import type { Provider } from './provider.ts';
import { baseLanguage, isTraditional, withSiteOperators } from './query-text.ts';

const text = z.string().nullish();
const answer = z.object({
  organic: z.array(z.object({ link: z.string(), title: text, snippet: text, date: text })),
});

function hostLanguage(tag: string) {
  const language = baseLanguage(tag);
  if (language !== 'zh') return language;
  return isTraditional(tag) ? 'zh-tw' : 'zh-cn';
}

export const serper: Provider = {
  label: 'Serper',
  url: 'https://google.serper.dev',
  needsKey: true,
  // Google ignores the words after these.
  operatorLimit: { characters: 2048, words: 32 },

  async search(query, { http, url, apiKey, owner }) {
    const { organic } = await http.json(`${url}/search`, answer, {
      ...owner,
      headers: { 'x-api-key': apiKey },
      json: {
        q: withSiteOperators(query),
        num: query.maxResults,
        tbs: query.freshness && `qdr:${query.freshness.charAt(0)}`,
        gl: query.country?.toLowerCase(),
        hl: query.language && hostLanguage(query.language),
      },
    });
    return { hits: organic.map((hit) => ({ ...hit, url: hit.link, published: hit.date })) };
  },

  explain: (reply) =>
    reply.status === 400 && /credits/i.test(reply.text()) ? 'has no credit left.' : undefined,
};
