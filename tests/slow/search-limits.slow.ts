// The costly limits of tool-search's README, each just below and just above.
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Library } from '../../packages/tool-search/src/documents/library.ts';
import { Extractor } from '../../packages/tool-search/src/extract/extractor.ts';
import { readHtml } from '../../packages/tool-search/src/extract/html/read.ts';
import { readOffice } from '../../packages/tool-search/src/extract/office.ts';
import { docxOf } from '../../packages/tool-search/test/office.ts';
import { SearchService } from '../../packages/tool-search/src/web/search-service.ts';
import { pdfOf } from '../../packages/tool-search/test/pdf.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, textOf } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';

const inPackage = (path) => new URL(`../../packages/tool-search/${path}`, import.meta.url);
const STAND_IN = new URL('../support/stand-in-worker.js', import.meta.url);
const NO_RESULTS = '{"results":[]}';

/** The built server, with one local server as its provider and as the site that it reads. */
async function serve(answer) {
  const server = await localServer(({ url }, response) =>
    url.pathname === '/robots.txt'
      ? response.end()
      : answer(Number(url.searchParams.get('q')), response),
  );
  onTestFinished(server.close);
  const client = await connectClient({
    bin: fileURLToPath(inPackage('dist/cli.js')),
    env: { SEARCH_PROVIDER: 'searxng', SEARCH_URL: server.url, SEARCH_ALLOW_HOSTS: '127.0.0.1' },
  });
  const call = async (name, args) => textOf(await client.callTool({ name, arguments: args }));
  return {
    search: (amount) => call('search_web', { query: String(amount) }),
    read: (amount) => call('fetch_page', { url: `${server.url}/?q=${amount}` }),
  };
}

function standIn() {
  const extractor = new Extractor(STAND_IN);
  onTestFinished(() => extractor.close());
  return (path) => extractor.extract({ kind: 'file', path, format: 'text' }).catch(String);
}

it('waits 15 s for a provider and 20 s for a page', async () => {
  const { search, read } = await serve(async (seconds, response) => {
    await delay(seconds * 1000);
    response.end(NO_RESULTS);
  });
  expect(await Promise.all([search(12), search(16), read(17), read(21)])).toEqual(
    ['No results', 'within 15 s', NO_RESULTS, 'within 20 s'].map((text) =>
      expect.stringContaining(text),
    ),
  );
});

it('takes 5 MB from a provider, and 20 MB of a page once inflated', async () => {
  const { search, read } = await serve((size, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(NO_RESULTS.padEnd(size))),
  );
  expect(await search(5e6)).toContain('No results');
  expect(await search(5e6 + 1)).toContain('limit of 5 MB');
  expect(await read(20e6)).toContain('of 20000000.');
  expect(await read(20e6 + 1)).toContain('limit of 20 MB');
});

it('stops a PDF that inflates past 1 GB', async () => {
  const { read } = await serve((megabytes, response) => {
    // Each pair of bytes stands for 128 spaces.
    const spaces = '\x81 '.repeat((megabytes * 1e6) / 128);
    const padding = `<< /Filter /RunLengthDecode /Length ${spaces.length} >>\nstream\n${spaces}\nendstream`;
    // The file's offsets are now wrong, which readers mend.
    const pdf = pdfOf('Tide')
      .toString()
      .replace('/Contents 4 0 R', '/Contents [4 0 R 5 0 R]')
      .replace('xref', `5 0 obj\n${padding}\nendobj\nxref`);
    response.end(pdf, 'latin1');
  });
  expect(await read(20)).toContain('Tide');
  expect(await read(1100)).toContain('Stopped: it crashed, or needed over');
});

// This checks memory. It needs about half of a page's time limit, which a busy machine can use up.
it('reads a table of 450,000 cells within its heap', { retry: 2 }, async () => {
  const { read } = await serve((rows, response) =>
    response.end(`<!doctype html><table>${'<tr><td>1<td><a href=a>x</a><td>'.repeat(rows)}`),
  );
  expect(await read(150_000)).toContain('|1|[x]');
});

it('unpacks an Office file only up to 200 MB', async () => {
  const bomb = docxOf(' '.repeat(200e6));
  await expect(readOffice(bomb, 'docx')).rejects.toThrow('over 200 MB unpacked');
}, 120_000);

it('queues 256 searches for a provider', async () => {
  const server = await localServer(() => {});
  onTestFinished(server.close);
  const deck = { env: {}, onClose: onTestFinished };
  const service = new SearchService(deck, {
    type: 'searxng',
    url: server.url,
    requestsPerSecond: 1,
  });
  const controller = new AbortController();
  const query = { query: 'tides', maxResults: 1, includeDomains: [], excludeDomains: [] };
  const searches = Array.from({ length: 1 + 256 + 1 }, () =>
    service.search(query, AbortSignal.any([controller.signal])).catch(String),
  );
  await Promise.race(searches);
  controller.abort();
  expect((await Promise.all(searches)).filter((text) => text.includes('Too many'))).toHaveLength(1);
});

it('queues 256 calls for the index', async () => {
  const library = new Library([await scratchFolder()], 0);
  onTestFinished(() => library.close());
  const answers = await Promise.all(
    Array.from({ length: 1 + 256 + 1 }, () => library.coverage().catch(String)),
  );
  expect(answers.filter(({ pending }) => pending !== 0)).toEqual([
    expect.stringContaining('Too much work'),
  ]);
});

it('indexes on a heap of 1 GB', async () => {
  const library = new Library([], 0, STAND_IN);
  onTestFinished(() => library.close());
  expect(await library.locate('976')).toBe(976);
  await expect(library.locate('1136')).rejects.toThrow('over 1024 MB');
});

it('parses 4 at once with 32 waiting', async () => {
  const parse = standIn();
  const answers = await Promise.all(Array.from({ length: 4 + 32 + 1 }, () => parse('0')));
  expect(answers.filter(Boolean)).toEqual([expect.stringContaining('Too much work')]);
});

it('parses for 25 s, on a heap of 768 MB', async () => {
  const parse = standIn();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  expect(await parse('720')).toBe(720);
  const ended = vi.fn();
  void parse('never').then(ended);
  await vi.advanceTimersByTimeAsync(24_999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith(expect.stringContaining('time limit of 25 s'));
  expect(await parse('880')).toContain('over 768 MB');
});

it('writes 500,000 cells of a table, and 20 million characters', () => {
  const table = (rows) => readHtml(`<table>${'<tr><td colspan=999>a<td>b'.repeat(rows)}`).text;
  expect(table(500).match(/[ab]/g)).toHaveLength(500_000);
  expect(() => table(501)).toThrow('over 500000 cells');
  expect(readHtml('a'.repeat(20e6)).text.length).toBe(20e6);
  expect(() => readHtml('a'.repeat(20e6 + 1))).toThrow('over 20000000 characters');
});
