import { expect, test } from 'vitest';
import { robotsAllow } from './robots-rules.ts';

test.each([
  ['/~ann', '/%7eann/', false],
  ['/%7Eann', '/~ann/', false],
  ['/*?filter[', '/shop?filter[size]=2', false],
  ['/*?filter[', '/shop?filter%5Bsize%5D=2', false],
  ['/a|b', '/a|b', false],
  ['/北京', '/%e5%8c%97%e4%ba%ac', false],
  ['/a/b', '/a%2Fb', true],
  ['/a%2A', '/ab', true],
  ['/', '/robots.txt', true],
])('"Disallow: %s" and %s', (rule, path, allowed) => {
  const rules = `User-agent: *\nDisallow: ${rule}`;
  expect(robotsAllow({ kind: 'robots', rules, url: `https://example.com${path}` })).toBe(allowed);
});
