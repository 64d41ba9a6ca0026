import parseRobots from 'robots-parser';
import type { RobotsJob } from './jobs.ts';

/** `%7E` and `~` are the same path, which the package does not know. */
const withoutNeedlessEscapes = (text: string) =>
  text.replace(/%[2-7][\da-f]/gi, (escape) => {
    const sign = decodeURIComponent(escape);
    return /[\w.~-]/.test(sign) ? sign : escape;
  });

/** Whether a robots.txt lets the agent `Plugdeck` read a URL. */
export function robotsAllow({ rules, url }: RobotsJob): boolean {
  const { origin, pathname, search } = new URL(url);
  if (pathname === '/robots.txt') return true;
  // The package escapes signs such as [ and | in the rules, but not in the URL.
  const path = withoutNeedlessEscapes(pathname + search).replace(/[^%]+/g, encodeURI);
  const robots = parseRobots(`${origin}/robots.txt`, withoutNeedlessEscapes(rules));
  return robots.isAllowed(origin + path, 'Plugdeck') === true;
}
