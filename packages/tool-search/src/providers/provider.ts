import type { HttpClient, Reply } from '@plugdeck/core/outbound';
import type { Owner } from '../owner.ts';

/** The most results of one search. */
export const MAX_RESULTS = 20;

/** How far back a search may look. */
export const FRESHNESS = ['day', 'week', 'month', 'year'] as const;

/** A search, the same for every provider. */
export interface Query {
  query: string;
  maxResults: number;
  freshness?: (typeof FRESHNESS)[number];
  includeDomains: string[];
  excludeDomains: string[];
  /** A canonical BCP 47 tag, such as `de` or `zh-TW`. */
  language?: string;
  /** ISO 3166-1 alpha-2, in upper case. */
  country?: string;
}

/** The filters that a search can run without. */
export type Filter = 'freshness' | 'language' | 'country';

/** One result. Title and snippet are not HTML. */
export interface Hit {
  title?: string | null;
  url: string;
  snippet?: string | null;
  published?: string | null;
}

/** The length of a query's text. */
export interface QueryLimit {
  characters: number;
  words?: number;
}

/** How to reach one configured provider. */
export interface Account {
  http: HttpClient;
  /** The base, without a final slash. */
  url: string;
  apiKey?: string;
  owner: Owner;
}

/** One search service: its wire format in, hits out. */
export interface Provider {
  label: string;
  /** The public base URL. Without one, the user must give theirs. */
  url?: string;
  needsKey: boolean;
  /** The pace that its most limited plan allows. */
  requestsPerSecond?: number;
  /** It refuses a longer query. */
  queryLimit?: QueryLimit;
  /** Its domain filters are operators in the query, and count only within this length. */
  operatorLimit?: QueryLimit;
  /** The filters that it has no parameter for. */
  lacks?(query: Query): Filter[];
  search(query: Query, account: Account): Promise<{ hits: Hit[]; notes?: string[] }>;
  /** What an error answer means, when its status does not say. */
  explain?(reply: Reply, hasKey: boolean): string | undefined;
}
