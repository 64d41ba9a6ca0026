import { type Deck, ToolError } from '@plugdeck/core';
import { HttpClient, OutboundError, type Reply } from '@plugdeck/core/outbound';
import * as z from 'zod';
import type { ProviderSettings } from '../config.ts';
import { oneLine } from '../one-line.ts';
import { PROVIDERS } from '../providers/index.ts';
import { type Filter, MAX_RESULTS, type Provider, type Query } from '../providers/provider.ts';
import type { Owner } from '../owner.ts';
import { fits, withSiteOperators, withinLimit } from '../providers/query-text.ts';
import { mergeHits } from './hits.ts';

/** For one request to a provider, with its wait in the queue. */
export const PROVIDER_TIMEOUT_MS = 15_000;

const complaint = z.union([
  z.object({ detail: z.object({ error: z.string() }) }).transform(({ detail }) => detail.error),
  z.object({ error: z.object({ detail: z.string() }) }).transform(({ error }) => error.detail),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
]);

const isBadRequest = ({ status }: Reply) => status === 400 || status === 422;

/** One configured provider, with its own key, queue and connections. */
export class SearchService {
  readonly type;
  readonly label;
  readonly #provider: Provider;
  readonly #account;

  constructor(deck: Deck, { type, apiKey, url, requestsPerSecond }: ProviderSettings) {
    const provider = PROVIDERS[type];
    const base = url ?? provider.url;
    if (!base) throw new ToolError(`${provider.label} needs url in the config, or SEARCH_URL.`);
    if (provider.needsKey && !apiKey) {
      throw new ToolError(`${provider.label} needs apiKey in the config, or SEARCH_API_KEY.`);
    }
    const secrets = [apiKey, URL.parse(base)?.password].filter(Boolean);
    for (const secret of secrets) deck.secret(secret);
    const pace = requestsPerSecond ?? provider.requestsPerSecond;
    const http = new HttpClient({
      service: provider.label,
      env: deck.env,
      secrets,
      timeoutMs: PROVIDER_TIMEOUT_MS,
      minIntervalMs: pace ? 1000 / pace : 0,
      concurrency: pace && pace <= 1 ? 1 : 6,
      retries: 1,
    });
    deck.onClose(() => http.close());
    this.type = type;
    this.label = type === 'tavily' && !apiKey ? 'Tavily (keyless)' : provider.label;
    this.#provider = provider;
    this.#account = { http, url: base.replace(/\/+$/, ''), apiKey: apiKey || undefined };
  }

  /** Searches with the filters that the provider can take, and says which it could not. */
  async search(query: Query, owner: Owner) {
    const { queryLimit, operatorLimit } = this.#provider;
    if (queryLimit && !fits(query.query, queryLimit)) {
      const words = queryLimit.words ? ` and ${queryLimit.words} words` : '';
      throw new ToolError(
        `${this.label} takes at most ${queryLimit.characters} characters${words}. Shorten the query.`,
      );
    }
    const fitted = operatorLimit ? withinLimit(query, operatorLimit) : query;
    const isWhole = withSiteOperators(fitted) === withSiteOperators(query);
    // More results leave more to filter.
    const sent = isWhole ? query : { ...fitted, maxResults: MAX_RESULTS };
    const lacking = this.#provider.lacks?.(query) ?? [];
    const { hits, notes = [], dropped } = await this.#send(sent, lacking, owner);
    const { results, offDomain } = mergeHits(hits, query);
    if (!isWhole) {
      notes.push(
        `The domains do not all fit in a ${this.label} query, so its results were filtered afterwards. A shorter query or fewer domains may find more.`,
      );
    }
    for (const filter of dropped.filter((name) => query[name])) {
      notes.push(`${this.label} cannot filter by ${filter} ${query[filter]}; searched without it.`);
    }
    if (offDomain > 0 && results.length < query.maxResults) {
      notes.push(`${offDomain} results were removed by the domain filters.`);
    }
    return { results, notes };
  }

  async #send(query: Query, lacking: Filter[], { signal, caller }: Owner) {
    for (const dropped = [...lacking]; ;) {
      const sent = { ...query };
      for (const filter of dropped) delete sent[filter];
      try {
        const account = { ...this.#account, owner: { signal, caller } };
        return { ...(await this.#provider.search(sent, account)), dropped };
      } catch (error) {
        if (!(error instanceof OutboundError) || !error.reply) throw error;
        const { reply } = error;
        const meaning = this.#provider.explain?.(reply, this.#account.apiKey !== undefined);
        if (meaning) throw new ToolError(`${this.#provider.label} ${meaning}`);
        // Each provider's list of countries and languages changes, so its refusal is the list.
        const suspects = (['country', 'language'] as const).filter((filter) => sent[filter]);
        if (!isBadRequest(reply) || suspects.length === 0) throw this.#failure(error, reply);
        const named = suspects.filter((filter) => reply.text().includes(filter.slice(0, 4)));
        dropped.push(...(named.length > 0 ? named : suspects));
      }
    }
  }

  #failure(error: OutboundError, reply: Reply) {
    if (this.#account.apiKey && (reply.status === 401 || reply.status === 403)) {
      return new ToolError(`${this.label} rejected the API key. Check it.`);
    }
    const reason = isBadRequest(reply) && reply.tryJson(complaint);
    return reason ? new ToolError(`${error.message} It says: ${oneLine(reason, 200)}`) : error;
  }
}
