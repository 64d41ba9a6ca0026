import type { HttpClient, Reply } from '@plugdeck/core/outbound';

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

/** How to reach one configured provider. */
export interface Account {
  http: HttpClient;
  /** The base, without a final slash. */
  url: string;
  apiKey?: string;
  signal: AbortSignal;
}

/** One search service: its wire format in, hits out. */
export interface Provider {
  label: string;
  /** The public base URL. Without one, the user must give theirs. */
  url?: string;
  needsKey: boolean;
  /** The pace that its most limited plan allows. */
  requestsPerSecond?: number;
  /** The filters that it has no parameter for. */
  lacks?(query: Query): Filter[];
  search(query: Query, account: Account): Promise<{ hits: Hit[]; notes?: string[] }>;
  /** What an error answer means, when its status does not say. */
  explain?(reply: Reply, hasKey: boolean): string | undefined;
}
