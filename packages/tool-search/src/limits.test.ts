// The cheap limits of the README, each just below and just above. The others are in tests/slow.
import { realpathSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../../../tests/support/environment.ts';
import { localServer } from '../../../tests/support/local-server.ts';
import { open } from '../test/open.ts';
import { providerServer } from '../test/provider-server.ts';
import { config } from './config.ts';
import { Folders } from './documents/folders.ts';
import { passagesOf } from './documents/passages.ts';
import { readHtml } from './extract/html/read.ts';
import { readListedFile } from './extract/read-file.ts';
import { partOf } from './paging.ts';
import { Robots } from './web/robots.ts';

const letters = (count) => 'a'.repeat(count);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function sparseFile(path, size) {
  writeFileSync(path, '');
  truncateSync(path, size);
}

test('arguments', async () => {
  const { settings } = await providerServer('searxng');
  const deck = await open({ providers: [settings], folders: [await scratchFolder()] });
  const domains = (count) => times(count, (n) => `d${n}.example`);
  for (const [tool, name, limit, make] of [
    ['search_web', 'query', 400, letters],
    ['search_web', 'maxResults', 20, Number],
    ['search_web', 'includeDomains', 10, domains],
    ['search_web', 'excludeDomains', 10, domains],
    ['search_documents', 'query', 400, letters],
    ['search_documents', 'maxResults', 10, Number],
  ]) {
    const call = (size) => deck.call(tool, { query: 'tides', [name]: make(size) });
    expect((await call(limit)).data).toHaveProperty('results');
    expect(await call(limit + 1)).toMatchObject({
      isError: true,
      text: expect.stringContaining(name),
    });
  }
});

test.each([
  ['providers', 8, { type: 'tavily' }],
  ['folders', 64, 'notes'],
])('%s: %i', (key, limit, item) => {
  const takes = (count) => config.safeParse({ [key]: times(count, () => item) }).success;
  expect([takes(limit), takes(limit + 1)]).toEqual([true, false]);
});

test('a title, a snippet and a URL', async () => {
  const urlOf = (length) => 'https://sea.example/'.padEnd(length, 'a');
  const pages = [
    { title: letters(200), text: letters(500), url: urlOf(2000) },
    { title: letters(201), text: letters(501), url: urlOf(30) },
    { title: 'Long', text: 'Long', url: urlOf(2001) },
  ];
  const deck = await open({ providers: [(await providerServer('searxng', { pages })).settings] });
  expect((await deck.call('search_web', { query: 'tides' })).data.results).toEqual([
    { title: letters(200), snippet: letters(500), url: urlOf(2000) },
    { title: `${letters(200)}…`, snippet: `${letters(500)}…`, url: urlOf(30) },
  ]);
});

test('10 redirects, and 16 downloads at once', async () => {
  const held = [];
  const server = await localServer(({ url }, response) => {
    const hops = Number(url.pathname.slice(1));
    if (hops > 0) return response.writeHead(302, { location: `/${hops - 1}` }).end();
    response.write('Hi');
    return url.pathname === '/held' ? held.push(response) : response.end();
  });
  onTestFinished(server.close);
  const deck = await open({ allowHosts: ['127.0.0.1'] });
  const read = (path) => deck.call('fetch_page', { url: `${server.url}/${path}` });
  expect((await read(10)).data.content).toBe('Hi');
  expect((await read(11)).text).toContain('more than 10 times');

  const running = times(16, () => read('held'));
  await expect.poll(() => held.length).toBe(16);
  expect((await read(0)).text).toContain('16 pages are being read');
  for (const response of held) response.end();
  expect((await Promise.all(running)).map(({ data }) => data.content)).toEqual(
    times(16, () => 'Hi'),
  );
});

test('robots.txt: 512 KB, an hour, 64 sites', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const rule = '\nDisallow: /private';
  let size = 512_000;
  const request = vi.fn(async () => ({
    status: 200,
    bytes: Buffer.from(rule.padStart(size, '#')),
  }));
  const robots = new Robots({ request }, { robotsAllow: () => false });
  const check = (site) => robots.check(new URL(`https://${site}.example`), new AbortController());
  await expect(check('within')).rejects.toThrow('forbids');
  size++;
  await check('first');

  const loadsAgain = async () => {
    request.mockClear();
    await check('first');
    return request.mock.calls.length > 0;
  };
  vi.advanceTimersByTime(3_599_999);
  expect(await loadsAgain()).toBe(false);
  vi.advanceTimersByTime(1);
  expect(await loadsAgain()).toBe(true);
  for (const others of [63, 64]) {
    for (const site of times(others, (n) => `s${others}-${n}`)) await check(site);
    expect(await loadsAgain()).toBe(others === 64);
  }
});

test('elements 1,000 deep', () => {
  for (const tag of ['<div>', '<blockquote>', '<b>', '<ul>']) {
    const read = (depth) => readHtml(`${tag.repeat(depth)}Deep`, 'https://sea.example').text;
    expect(read(1000)).toContain('Deep');
    expect(() => read(1001)).toThrow('nested over 1000 deep');
  }
});

test('a part of 16,000 characters, and a passage of 1,200', () => {
  const next = (length) => partOf(letters(length), 0, []).data.nextOffset;
  expect([next(16_000), next(16_001)]).toEqual([undefined, 16_000]);
  const lengths = (length) =>
    [...passagesOf(letters(length), false)].map(({ text }) => text.length);
  expect([lengths(1200), lengths(1201)]).toEqual([[1200], [1200, 1]]);
});

test.each([
  ['text', 10],
  ['pdf', 50],
])('a %s file of %i MB', async (format, megabytes) => {
  const path = join(realpathSync(await scratchFolder()), 'file');
  sparseFile(path, megabytes * 1e6);
  expect(readListedFile(path, format).length).toBe(megabytes * 1e6);
  sparseFile(path, megabytes * 1e6 + 1);
  expect(() => readListedFile(path, format)).toThrow(`over ${megabytes} MB`);
});

test.each([
  ['4 GB', 80, 50e6, 0],
  // The folder itself is one, and all but two files are only said to be there.
  ['200,000 files and directories', 2, 1, 199_997],
])('folders of %s', async (_, count, size, others) => {
  const problemsWith = async (oneMore) => {
    const folder = await scratchFolder();
    times(count, (n) => sparseFile(join(folder, `${n}.pdf`), size));
    if (oneMore) sparseFile(join(folder, 'more.txt'), 1);
    const folders = new Folders([folder], () => {});
    times(others, (n) => folders.files.set(n, {}));
    folders.refresh();
    return folders.problems();
  };
  expect(await problemsWith(false)).toEqual([]);
  expect(await problemsWith(true)).toEqual([expect.stringContaining('past the size limits')]);
});
