import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findFixture } from '../../../../tests/support/environment.ts';
import { CONTRACTS } from '../../test/contracts.ts';
import { open } from '../../test/open.ts';
import { PAGES, parametersOf, providerServer } from '../../test/provider-server.ts';

async function search(servers, args = {}) {
  const deck = await open({ providers: [servers].flat().map(({ settings }) => settings) });
  return deck.call('search_web', { query: 'tides', ...args });
}

const WEB = ['tavily', 'brave', 'searxng', 'exa', 'serper'];

describe.each([...WEB, 'wikipedia'])('%s', (type) => {
  test('gives the common shape, in the data and in the text', async () => {
    const server = await providerServer(type);
    const { data, text } = await search(server);
    const urls = [`${server.url}/wiki/Tide_tables`, `${server.url}/wiki/The_moon`];
    const expected = PAGES.map(({ title, url, text: snippet }, index) => ({
      title,
      url: type === 'wikipedia' ? urls[index] : url,
      snippet,
    }));
    expect(data.results).toEqual(expected);
    for (const value of expected.flatMap(Object.values)) expect(text).toContain(value);
  });

  test('reports an empty answer as empty', async () => {
    const { data, text } = await search(await providerServer(type, { pages: [] }));
    expect(data.results).toEqual([]);
    expect(text).toMatch(/^No results from/);
  });

  test.each([
    ['throttled', CONTRACTS[type].throttled, 'is limiting requests'],
    ['failing', [500, 'Oops'], 'failed (HTTP 500)'],
    ['cut off', [200, '{"results":[{"url":"https://a.example"'], 'cut off or is not JSON'],
    ['a challenge page', [202, '<html>Are you human?</html>'], 'is not JSON'],
    ['other JSON', [200, { error: 'cap reached' }], 'unexpected form'],
  ])('is an error when %s', async (_, answer, message) => {
    const { isError, text } = await search(await providerServer(type, { reply: () => answer }));
    expect(isError).toBe(true);
    expect(text).toContain(message);
  });
});

test.each(['tavily', 'brave', 'exa', 'serper'])('%s says that a key is wrong', async (type) => {
  const server = await providerServer(type);
  server.settings.apiKey = 'a-mistyped-key';
  const { isError, text } = await search(server, { country: 'DE' });
  expect(isError).toBe(true);
  expect(text).toContain('rejected the API key');
  expect(server.requests).toHaveLength(1);
});

test.each([
  ['searxng', [403, 'Forbidden'], 'Add json to search.formats'],
  ['searxng', [401, ''], 'wants a login'],
  ['searxng', [200, { results: [], unresponsive_engines: [['bing', 'CAPTCHA']] }], 'bing: CAPTCHA'],
  ['searxng', [302, '', { location: '/elsewhere' }], 'not followed'],
  ['tavily', [432, { detail: { error: 'Upgrade' } }], "plan's limit"],
  ['tavily', [400, { detail: { error: 'Bad tavily-secret-key' } }], 'It says: Bad [redacted]'],
  ['brave', [429, { error: { code: 'QUOTA_LIMITED' } }], "plan's limit"],
  ['exa', [402, { error: 'Pay' }], 'no credit left'],
  ['serper', [400, { message: 'Not enough credits' }], 'no credit left'],
])('%s explains %j', async (type, answer, message) => {
  const { isError, text } = await search(await providerServer(type, { reply: () => answer }));
  expect(isError).toBe(true);
  expect(text).toContain(message);
});

describe('a query near the limit', () => {
  const words = (count) => 'tide '.repeat(count).trim();
  const domains = { includeDomains: ['sea.example'], excludeDomains: ['a.example', 'b.example'] };

  test.each([
    ['brave', words(47), ' site:sea.example -site:a.example -site:b.example'],
    ['brave', words(48), ' site:sea.example -site:a.example'],
    ['brave', words(50), ''],
    ['brave', 'a'.repeat(383), ' site:sea.example'],
    ['brave', 'a'.repeat(400), ''],
    ['serper', words(31), ' site:sea.example'],
  ])(
    'sends %s the operators that fit, and filters for the rest (%#)',
    async (type, query, sites) => {
      const server = await providerServer(type);
      const { data, text } = await search(server, { query, ...domains });
      expect(parametersOf(server.requests[0]).q).toBe(query + sites);
      expect(data.results.map(({ url }) => url)).toEqual(['https://sea.example/tides']);
      expect(text.includes('filtered afterwards')).toBe(!sites.includes('b.example'));
    },
  );

  test.each([
    ['brave', words(51), 'at most 400 characters and 50 words'],
    ['wikipedia', 'a'.repeat(301), 'at most 300 characters'],
  ])('is not sent when %s would refuse it', async (type, query, message) => {
    const server = await providerServer(type);
    expect((await search(server, { query })).text).toContain(message);
    expect(server.requests).toEqual([]);
  });
});

describe('filters', () => {
  const sites = 'tides site:sea.example -site:ads.example';
  test.each([
    [
      'tavily',
      {
        max_results: 3,
        time_range: 'week',
        include_domains: ['sea.example'],
        exclude_domains: ['ads.example'],
        language: 'zh',
        country: 'united kingdom',
      },
    ],
    ['brave', { q: sites, count: '3', freshness: 'pw', search_lang: 'zh-hant', country: 'GB' }],
    ['searxng', { q: sites, time_range: 'week', language: 'zh-GB' }],
    [
      'exa',
      {
        numResults: 3,
        includeDomains: ['sea.example'],
        excludeDomains: ['ads.example'],
        userLocation: 'GB',
        startPublishedDate: expect.any(String),
      },
    ],
    ['serper', { q: sites, num: 3, tbs: 'qdr:w', gl: 'gb', hl: 'zh-tw' }],
  ])('reach %s in its own terms, and hold if it ignores them', async (type, sent) => {
    const server = await providerServer(type);
    const { data } = await search(server, {
      maxResults: 3,
      freshness: 'week',
      includeDomains: ['https://www.Sea.example/'],
      excludeDomains: ['*.ads.example'],
      language: 'zh_tw',
      country: 'uk',
    });
    expect(server.requests.map(parametersOf)).toMatchObject([sent]);
    expect(data.results.map(({ url }) => url)).toEqual([PAGES[0].url]);
  });

  test.each([
    ['brave', { country: 'SG', language: 'en' }, 'country SG'],
    ['brave', { country: 'DE', language: 'sw' }, 'language sw'],
    ['tavily', { country: 'AQ' }, 'country AQ'],
    ['searxng', { country: 'DE' }, 'country DE'],
    ['exa', { language: 'de' }, 'language de'],
  ])('%s runs without %j, and says so', async (type, args, dropped) => {
    const { data } = await search(await providerServer(type), args);
    expect(data.results).toHaveLength(2);
    expect(data.notes).toEqual([expect.stringContaining(`cannot filter by ${dropped}`)]);
  });

  test('may be empty strings', async () => {
    const blank = { freshness: '', country: '', language: '', includeDomains: '' };
    const { data } = await search(await providerServer('tavily'), blank);
    expect(data).toMatchObject({ results: [{}, {}], notes: [] });
  });

  test.each([
    [{ country: 'Germany' }, 'two-letter code'],
    [{ language: 'evil.example/' }, 'not a code'],
    [{ includeDomains: ['a.example OR b'] }, 'not a domain'],
  ])('%j is refused before any request', async (args, message) => {
    const server = await providerServer('wikipedia');
    expect((await search(server, args)).text).toContain(message);
    expect(server.requests).toEqual([]);
  });

  test('query text is no SearXNG command', async () => {
    const server = await providerServer('searxng');
    await search(server, { query: '!!g css :not !important' });
    expect(parametersOf(server.requests[0]).q).toBe('"!!g" css ":not" "!important"');
  });
});

describe('results', () => {
  test.each(['brave', 'wikipedia'])('from %s lose their markup', async (type) => {
    const text = '<strong>It&#x27;s</strong> a <span class="searchmatch">vector</span>&lt;int&gt;';
    const server = await providerServer(type, { pages: [{ ...PAGES[0], text }] });
    expect((await search(server)).data.results[0].snippet).toBe("It's a vector<int>");
  });

  test('for one page are merged, and others are not', async () => {
    const pages = [
      ['https://a.example/p?id=1', 'One.'],
      ['http://www.a.example/p/?utm_source=x&id=1#top', 'Two.'],
      ['https://a.example/p?id=2', 'Three.'],
      ['javascript:alert(1)', 'Four.'],
    ].map(([url, text]) => ({ title: 'A', url, text }));
    const { data } = await search(await providerServer('searxng', { pages }));
    expect(data.results.map(({ snippet }) => snippet)).toEqual(['One. … Two.', 'Three.']);
  });
});

describe('several providers', () => {
  test('are tried in order, each with its own key alone', async () => {
    const servers = [
      await providerServer('brave', { reply: () => CONTRACTS.brave.throttled }),
      await providerServer('serper'),
      await providerServer('exa'),
    ];
    const { data } = await search(servers);
    expect(data).toMatchObject({ provider: 'Serper', notes: [expect.stringContaining('Brave')] });
    const keys = servers.map(({ requests }) => JSON.stringify(requests).match(/\w+-secret-key/g));
    expect(keys).toEqual([['brave-secret-key'], ['serper-secret-key'], null]);
  });

  test('five searches at once on a one-a-second key are all answered', async () => {
    let last = -Infinity;
    const reply = () => {
      if (performance.now() - last < 990) return CONTRACTS.brave.throttled;
      last = performance.now();
    };
    const { settings } = await providerServer('brave', { reply });
    const deck = await open({ providers: [{ ...settings, requestsPerSecond: undefined }] });
    const searches = ['a', 'b', 'c', 'd', 'e'].map((query) => deck.call('search_web', { query }));
    expect((await Promise.all(searches)).map(({ data }) => data?.results.length)).toEqual([
      2, 2, 2, 2, 2,
    ]);
  });
});

describe('with nothing configured', () => {
  const cap = { code: 'daily_cap_reached', message: 'Sign up now!', retry_after_seconds: 90 };
  const capped = { reply: () => [429, { error: cap }] };
  async function keyless(tavilyOptions, wikipediaOptions, config = {}) {
    const tavily = await providerServer('tavily', tavilyOptions);
    const wikipedia = await providerServer('wikipedia', wikipediaOptions);
    const deck = await open({
      keyless: { tavily: tavily.url, wikipedia: wikipedia.url },
      ...config,
    });
    return { tavily, wikipedia, ...(await deck.call('search_web', { query: 'tides' })) };
  }

  test('uses Tavily without a key', async () => {
    const { data, tavily, wikipedia } = await keyless();
    expect(data.provider).toBe('Tavily (keyless)');
    expect(tavily.requests[0].headers.authorization).toBeUndefined();
    expect(wikipedia.requests).toEqual([]);
  });

  test('falls back to Wikipedia at the cap, and says so', async () => {
    const { text } = await keyless(capped);
    expect(text).toMatch(/from Wikipedia\.[^]*capped keyless searches for 90 s[^]*Wikipedia only/);
    expect(text).not.toContain('Sign up');
  });

  test("does not report the cap as Wikipedia's empty answer", async () => {
    expect(await keyless(capped, { pages: [] })).toMatchObject({
      isError: true,
      text: expect.stringContaining('capped'),
    });
  });

  test('is not used once a provider is configured, even if that fails', async () => {
    const { settings } = await providerServer('exa', { reply: () => [500, ''] });
    const { isError, tavily, wikipedia } = await keyless({}, {}, { providers: [settings] });
    expect([isError, tavily.requests, wikipedia.requests]).toEqual([true, [], []]);
  });
});

describe('settings', () => {
  test('the environment beats the file', async () => {
    const [exa, serper] = [await providerServer('exa'), await providerServer('serper')];
    const deck = await open(
      { providers: [exa.settings] },
      {
        SEARCH_PROVIDER: ' Serper',
        SEARCH_API_KEY: `${serper.settings.apiKey}\r\n`,
        SEARCH_URL: `${serper.url}/`,
      },
    );
    expect((await deck.call('search_web', { query: 'tides' })).data.provider).toBe('Serper');
  });

  test.each([
    [{ SEARCH_API_KEY: 'whose-key' }, 'need SEARCH_PROVIDER'],
    [{ SEARCH_PROVIDER: 'google' }, 'must be one of'],
    [{ SEARCH_PROVIDER: 'brave' }, 'Brave needs apiKey'],
    [{ SEARCH_PROVIDER: 'searxng' }, 'SearXNG needs url'],
  ])('%j stops start-up', async (env, message) => {
    await expect(open({ keyless: {} }, env)).rejects.toThrow(message);
  });
});

const recordings = findFixture('recordings');
test.skipIf(!recordings).each(WEB)('every recording of %s replays', async (type) => {
  const files = readdirSync(join(recordings, type));
  expect(files).not.toEqual([]);
  for (const file of files) {
    const body = readFileSync(join(recordings, type, file), 'utf8');
    const server = await providerServer(type, { reply: () => [200, body] });
    const { data } = await search(server, { maxResults: 20 });
    const recorded = JSON.parse(body.trim());
    const hits = recorded.web?.results ?? recorded.organic ?? recorded.results;
    const urls = hits.map(({ url, link }) => new URL(url ?? link).href);
    expect(data.results.map(({ url }) => url)).toEqual([...new Set(urls)].slice(0, 20));
    for (const { title, snippet } of data.results) {
      expect(snippet).not.toBe('');
      expect(title + snippet).not.toMatch(/<strong>|&#x27;|&quot;/);
    }
  }
});
