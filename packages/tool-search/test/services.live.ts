// `npm run test:live`. A provider that needs a key or a URL is skipped without its variable.
import { expect, test } from 'vitest';
import { open } from './open.ts';

const { env } = process;
const providers = [
  { name: 'keyless Tavily', settings: { type: 'tavily' } },
  { name: 'Wikipedia', settings: { type: 'wikipedia' } },
  { name: 'SearXNG', settings: env.SEARXNG_URL && { type: 'searxng', url: env.SEARXNG_URL } },
  ...['tavily', 'brave', 'exa', 'serper'].map((type) => {
    const apiKey = env[`${type.toUpperCase()}_API_KEY`];
    return { name: type, settings: apiKey && { type, apiKey } };
  }),
];
// Proxy settings pass, and the user's own SEARCH_ settings do not.
const proxies = Object.fromEntries(Object.entries(env).filter(([name]) => /_proxy$/i.test(name)));

for (const { name, settings } of providers) {
  test.skipIf(!settings)(`${name} searches, with and without filters`, async () => {
    const deck = await open({ providers: [settings] }, proxies);
    const filters = { freshness: 'year', language: 'en', country: 'US' };
    for (const more of [{}, { ...filters, includeDomains: ['wikipedia.org'] }]) {
      const { data, text } = await deck.call('search_web', { query: 'Eiffel Tower', ...more });
      expect(text).toMatch(/Eiffel/i);
      expect(data).toMatchObject({ results: expect.arrayContaining([expect.anything()]) });
    }
  });
}

test.for(['tavily', 'brave', 'exa', 'serper'])('%s refuses a wrong key', async (type) => {
  const deck = await open({ providers: [{ type, apiKey: 'not-a-real-key' }] }, proxies);
  expect((await deck.call('search_web', { query: 'Paris' })).text).toContain(
    'rejected the API key',
  );
});

test.for([
  ['https://en.wikipedia.org/wiki/Eiffel_Tower', /wrought.iron/i],
  ['https://arxiv.org/pdf/1706.03762', /Attention Is All You Need/],
] as const)('reads %s', async ([url, words]) => {
  const deck = await open({}, proxies);
  expect((await deck.call('fetch_page', { url })).text).toMatch(words);
});
