import parseRobots from 'robots-parser';
import type { RobotsJob } from './jobs.ts';

// Sites write `filter[` and `filter%5B` for the same query, and the package tells them apart.
const withBrackets = (text: string) => text.replace(/%5[bd]/gi, decodeURIComponent);

/** Whether a robots.txt lets the agent `Plugdeck` read a URL. */
export function robotsAllow({ rules, url }: RobotsJob): boolean {
  const robots = parseRobots(new URL('/robots.txt', url).href, withBrackets(rules));
  return robots.isAllowed(withBrackets(url), 'Plugdeck') === true;
}
