import type { Query, QueryLimit } from './provider.ts';

/** Whether a provider takes a query of this length. */
export const fits = (text: string, { characters, words = Infinity }: QueryLimit) =>
  text.length <= characters && text.split(/\s+/).length <= words;

/** The query with its domain filters as the `site:` operators that most engines read. */
export function withSiteOperators({ query, includeDomains, excludeDomains }: Query): string {
  const included = includeDomains.map((domain) => `site:${domain}`).join(' OR ');
  const excluded = excludeDomains.map((domain) => `-site:${domain}`);
  return [query, included, ...excluded].filter(Boolean).join(' ');
}

/** The query without the domain filters whose operators would take it past a limit. */
export function withinLimit(query: Query, limit: QueryLimit): Query {
  const { includeDomains, excludeDomains } = query;
  const isShort = (shorter: Query) => fits(withSiteOperators(shorter), limit);
  // Naming only some of the wanted sites would hide the others.
  const included = isShort({ ...query, excludeDomains: [] }) ? includeDomains : [];
  const kept = { ...query, includeDomains: included, excludeDomains: [...excludeDomains] };
  while (kept.excludeDomains.length > 0 && !isShort(kept)) kept.excludeDomains.pop();
  return kept;
}

/** `pt` for `pt-BR`. */
export const baseLanguage = (tag?: string) => tag?.split('-')[0];

/** Whether a Chinese tag means traditional characters, as `zh-TW` does. */
export const isTraditional = (tag: string) => new Intl.Locale(tag).maximize().script === 'Hant';
