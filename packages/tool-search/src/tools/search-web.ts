import { type Deck, structured } from '@plugdeck/core';
import * as z from 'zod';
import { FRESHNESS, MAX_RESULTS } from '../providers/provider.ts';
import { countryOf, domainOf, languageOf } from '../web/filters.ts';
import { PROVIDER_TIMEOUT_MS, type SearchService } from '../web/search-service.ts';
import { searchWeb } from '../web/search.ts';

const domains = z.array(z.string().max(255)).max(10).optional();
const code = z.string().trim().max(40).optional();

const parameters = z.object({
  query: z.string().trim().min(1).max(400).describe('Up to 400 characters'),
  maxResults: z.int().min(1).max(MAX_RESULTS).default(5).describe('1 to 20. Default 5'),
  freshness: z.enum(FRESHNESS).optional().describe('Only pages from the last day, week, …'),
  includeDomains: domains.describe('Only these sites, like example.com. Up to 10'),
  excludeDomains: domains.describe('Never these sites. Up to 10'),
  language: code.describe('To prefer, like en or zh-TW'),
  country: code.describe('To prefer, a code like US'),
});

const output = z.object({
  provider: z.string(),
  results: z.array(
    z.object({
      title: z.string(),
      url: z.string(),
      snippet: z.string(),
      published: z.string().optional(),
    }),
  ),
  notes: z.array(z.string()),
});

/** Adds `search_web`. */
export function addSearchWeb(deck: Deck, services: SearchService[]) {
  deck.addTool({
    name: 'search_web',
    title: 'Search the web',
    description: `Search the web for current facts or sources, with ${services[0]?.label}. Returns titles, URLs and snippets; read a result with fetch_page.`,
    keywords: 'internet online google news lookup',
    effect: 'read',
    annotations: { openWorldHint: true },
    // Long enough for the last provider to have its turn.
    timeoutMs: (services.length + 2) * PROVIDER_TIMEOUT_MS,
    parameters,
    output,
    async execute({ includeDomains = [], excludeDomains = [], language, country, ...rest }, call) {
      const query = {
        ...rest,
        includeDomains: includeDomains.filter(Boolean).map(domainOf),
        excludeDomains: excludeDomains.filter(Boolean).map(domainOf),
        language: language ? languageOf(language) : undefined,
        country: country ? countryOf(country) : undefined,
      };
      const answer = await searchWeb(services, query, call);
      const { provider, results, notes } = answer;
      const listed = results.map(({ title, url, snippet, published }, index) =>
        [`${index + 1}. ${title}${published ? ` (${published})` : ''}`, url, snippet].join('\n'),
      );
      const summary = `${results.length || 'No'} results from ${provider}.`;
      const text = [summary, ...notes.map((note) => `Note: ${note}`), ...listed].join('\n\n');
      return structured(text, answer);
    },
  });
}
