import type { Query } from './provider.ts';

/** The query with its domain filters as the `site:` operators that most engines read. */
export function withSiteOperators({ query, includeDomains, excludeDomains }: Query): string {
  const included = includeDomains.map((domain) => `site:${domain}`).join(' OR ');
  const excluded = excludeDomains.map((domain) => `-site:${domain}`);
  return [query, included, ...excluded].filter(Boolean).join(' ');
}

/** `pt` for `pt-BR`. */
export const baseLanguage = (tag?: string) => tag?.split('-')[0];

/** Whether a Chinese tag means traditional characters, as `zh-TW` does. */
export const isTraditional = (tag: string) => new Intl.Locale(tag).maximize().script === 'Hant';
