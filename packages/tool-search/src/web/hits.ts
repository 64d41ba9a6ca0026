import { oneLine } from '../one-line.ts';
import type { Hit, Query } from '../providers/provider.ts';

const SNIPPET_CHARACTERS = 500;
const TRACKING = /^(?:utm_\w+|gclid|fbclid|msclkid|srsltid|mc_[ce]id)$/;

/** A result as callers get it. */
export interface Result {
  title: string;
  url: string;
  snippet: string;
  published?: string;
}

/** What is left of a URL without the parts that do not change the page. */
function pageOf({ host, pathname, searchParams, hash }: URL) {
  const parameters = [...searchParams].filter(([name]) => !TRACKING.test(name));
  const route = /^#[!/]/.test(hash) ? hash : '';
  const query = parameters.map((pair) => JSON.stringify(pair)).sort();
  return [host.replace(/^www\./, ''), pathname.replace(/\/$/, ''), ...query, route].join(' ');
}

function isWanted({ hostname }: URL, { includeDomains, excludeDomains }: Query) {
  const covers = (domain: string) => `.${hostname}`.endsWith(`.${domain}`);
  return (
    (includeDomains.length === 0 || includeDomains.some(covers)) && !excludeDomains.some(covers)
  );
}

/** One bounded result for each page. Domain filters are enforced, as engines may ignore them. */
export function mergeHits(hits: Hit[], query: Query) {
  const pages = new Map<string, Result>();
  let offDomain = 0;
  for (const hit of hits) {
    const url = URL.parse(hit.url);
    if (!url || !/^https?:$/.test(url.protocol) || url.href.length > 2000) continue;
    if (!isWanted(url, query)) {
      offDomain++;
      continue;
    }
    const title = oneLine(hit.title || url.hostname, 200);
    const result = pages.get(pageOf(url)) ?? { title, url: url.href, snippet: '' };
    const snippet = oneLine(hit.snippet ?? '', SNIPPET_CHARACTERS);
    if (!result.snippet.includes(snippet)) {
      const joined = result.snippet ? `${result.snippet} … ${snippet}` : snippet;
      result.snippet = oneLine(joined, SNIPPET_CHARACTERS + 1);
    }
    if (hit.published) result.published ??= oneLine(hit.published.replace(/T\d\d:.*/, ''), 40);
    pages.set(pageOf(url), result);
  }
  return { results: [...pages.values()].slice(0, query.maxResults), offDomain };
}
