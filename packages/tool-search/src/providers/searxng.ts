import { ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { oneLine } from '../one-line.ts';
import type { Provider } from './provider.ts';
import { baseLanguage, withSiteOperators } from './query-text.ts';

const text = z.string().nullish();
const answer = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, publishedDate: text })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

// SearXNG reads `!word` as an engine or a redirect, `:word` as a language and `<3` as a timeout.
const COMMAND = /(?<=^|\s)[!:<]\S*/g;

export const searxng: Provider = {
  label: 'SearXNG',
  needsKey: false,
  // A country can be given only as part of a language.
  lacks: ({ language }) => (language ? [] : ['country']),

  async search(query, { http, url, apiKey, owner }) {
    const { language, country } = query;
    const { results, unresponsive_engines } = await http.json(`${url}/search`, answer, {
      ...owner,
      redirect: false,
      // For a proxy in front of it; SearXNG has no keys of its own.
      headers: { authorization: apiKey && `Bearer ${apiKey}` },
      query: {
        q: withSiteOperators(query).replace(COMMAND, '"$&"'),
        format: 'json',
        time_range: query.freshness,
        language: language && country ? `${baseLanguage(language)}-${country}` : language,
      },
    });
    const engines = unresponsive_engines.map((failure) => failure.slice(0, 2).join(': '));
    const failed = oneLine(engines.join('; '), 300);
    if (failed && results.length === 0) {
      throw new ToolError(`SearXNG could not search, because its engines failed (${failed}).`);
    }
    return {
      hits: results.map(({ url, title, content, publishedDate }) => ({
        url: url ?? '',
        title,
        snippet: content,
        published: publishedDate,
      })),
      notes: failed ? [`Some engines did not answer (${failed}).`] : [],
    };
  },

  explain({ status }) {
    if (status === 403) return 'refused JSON. Add json to search.formats in its settings.yml.';
    if (status === 429) return 'is limiting requests. Exempt this machine from its limiter.';
    return status === 401
      ? 'wants a login. Put user:password@ in its url, or set apiKey.'
      : undefined;
  },
};
