import { gzipSync } from 'node:zlib';
import { connect } from '@plugdeck/core/testing';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { localServer } from '../../../../tests/support/local-server.ts';
import { open } from '../../test/open.ts';
import { pdfOf } from '../../test/pdf.ts';
import plugin from '../index.ts';

let deck;
beforeAll(async () => {
  deck = await connect(plugin, { config: { providers: [], allowHosts: ['127.0.0.1'] }, env: {} });
});
afterAll(() => deck.close());

/** Serves `[type, body, status, headers]`, or a handler, by path. */
async function site(routes) {
  const server = await localServer(({ url }, response) => {
    const route = routes[url.pathname] ?? ['text/plain', 'Not found', 404];
    if (typeof route === 'function') return route(response);
    const [type, body, status = 200, headers] = route;
    response.writeHead(status, { ...(type && { 'content-type': type }), ...headers }).end(body);
  });
  onTestFinished(server.close);
  const read = (path, args, client = deck) =>
    client.call('fetch_page', { url: server.url + path, ...args });
  return { ...server, read, paths: () => server.requests.map(({ url }) => url.pathname) };
}
const redirect = (location) => ['', '', 302, { location }];
const BEIJING_IN_GBK = Buffer.from('b1b1bea9', 'hex');

test('reads the main content, with links from where the redirects ended', async () => {
  const html =
    '<title>Tides</title><nav>Home</nav><main><h1>Noon</h1><a href="moon">Moon</a></main>';
  const { url, read } = await site({ '/old': redirect('/sea/'), '/sea/': ['text/html', html] });
  const { data, text } = await read('/old#top');
  const content = `# Noon\n\n[Moon](${url}/sea/moon)`;
  expect(data).toMatchObject({ title: 'Tides', url: `${url}/sea/`, content });
  expect(text).toBe(`Title: Tides\nURL: ${url}/sea/\n\n${content}`);
});

test('does not give half of a gzip body as the page', async () => {
  const body = gzipSync(Array.from({ length: 9000 }, (_, n) => `Line ${n}`).join('\n'));
  const half = [
    'text/plain',
    body.subarray(0, body.length / 2),
    200,
    { 'content-encoding': 'gzip' },
  ];
  const { read } = await site({ '/': half });
  expect(await read('/')).toMatchObject({
    isError: true,
    text: expect.stringContaining('cut off'),
  });
});

test('returns the cookie that a redirect sets, within that fetch only', async () => {
  const { read, requests } = await site({
    '/': ['', '', 302, { location: '/page', 'set-cookie': 'seen=1' }],
    '/page': ['text/plain', 'Hi'],
  });
  await read('/');
  await read('/page');
  const cookies = requests
    .filter(({ url }) => url.pathname === '/page')
    .map(({ headers }) => headers.cookie);
  expect(cookies).toEqual(['seen=1', undefined]);
});

test('resolves the links of a page that comes as Markdown', async () => {
  const { url, read } = await site({ '/sea/': ['text/markdown', '[Moon](moon)'] });
  expect((await read('/sea/')).data.content).toBe(`[Moon](${url}/sea/moon)`);
});

test.each([
  ['GBK by header', 'text/html; charset="GBK"', BEIJING_IN_GBK, '北京'],
  [
    'GBK by tag',
    'text/html',
    Buffer.concat([Buffer.from('<meta charset=gb2312>'), BEIJING_IN_GBK]),
    '北京',
  ],
  ...[
    ['iso-8859-2', 'a3f364bc', 'Łódź'],
    ['ISO-8859-15', '3520a4', '5 €'],
    ['iso-8859-1', '49749273', 'It’s'],
  ].map(([charset, digits, text]) => [
    `${charset} by tag`,
    'text/html',
    Buffer.concat([
      Buffer.from(`<meta charset=${charset}>${' '.repeat(20_000)}`),
      Buffer.from(digits, 'hex'),
    ]),
    text,
  ]),
  [
    'windows-1251 that names no charset',
    'text/html',
    Buffer.from('3c703ecff0e8e2e5f22c20ece8f0', 'hex'),
    'Привет, мир',
  ],
  ['control characters', 'text/html', '<p>a\0b\x1b&#7;c', 'abc'],
  ['text about a charset', 'text/plain', '<meta charset=gbk> é\r\n', '<meta charset=gbk> é\n'],
  ['JSON', 'application/ld+json', '[9007199254740993]', '```json\n[9007199254740993]\n```'],
  ['a form feed', 'text/plain; charset=nonsense', 'end\fstart', 'end start'],
  ['a coloured log', 'text/plain', '\x1b[1;32mok\x1b[0m', 'ok'],
  ['a comment in a PDF', 'application/pdf', pdfOf('# no'), '## Page 1\n\n\\# no'],
  ['a power in a PDF', 'application/pdf', pdfOf('10^6 m'), '## Page 1\n\n10<sup>6</sup> m'],
  [
    'blank cells in a PDF',
    'application/pdf',
    pdfOf('Item\tIn\tOut\nRent\t\t900\nPay\t50\n\t\t7\nEnd'),
    '## Page 1\n\n|Item|In|Out|\n|-|-|-|\n|Rent||900|\n|Pay|50||\n|||7|\n\nEnd',
  ],
  [
    'a list in a PDF',
    'application/pdf',
    pdfOf('1.\tA\n2.\tB\n3.\tC'),
    '## Page 1\n\n1. A\n2. B\n3. C',
  ],
  ['untyped HTML', '', '<!DOCTYPE html><h2>Hi</h2>', '## Hi'],
  [
    'a PDF',
    'application/octet-stream',
    pdfOf('Tide', '北京'),
    '## Page 1\n\nTide\n\n## Page 2\n\n北京',
  ],
])('reads %s', async (_, type, body, content) => {
  const { read } = await site({ '/': [type, body] });
  expect(await read('/')).toMatchObject({ data: { content } });
});

test.each([
  ['a picture', ['image/png', 'PNG'], 'It is image/png'],
  ['a missing page', ['text/html', 'Gone', 404], 'HTTP 404'],
  ['a damaged PDF', ['application/pdf', '%PDF-1.4 oops'], 'The PDF is damaged'],
  ['a scan', ['application/pdf', pdfOf('')], 'needs OCR'],
  ['an application shell', ['text/html', '<div></div><script>go()</script>'], 'JavaScript'],
  ['deep nesting', ['text/html', '<div>'.repeat(200_000)], 'nested over 1000 deep'],
  ['a redirect loop', redirect('/'), 'more than 10 times'],
  [
    'a body that inflates past the limit',
    ['text/plain', gzipSync(Buffer.alloc(21e6)), 200, { 'content-encoding': 'gzip' }],
    'over the limit of 20 MB',
  ],
])('explains %s', async (_, route, message) => {
  const { read } = await site({ '/': route });
  expect(await read('/')).toMatchObject({ isError: true, text: expect.stringContaining(message) });
});

test('stops a page that never ends at the deadline', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const endless = (response) => response.write('a', () => vi.advanceTimersByTime(20_000));
  const { read } = await site({ '/': endless });
  expect((await read('/')).text).toContain('did not finish answering within 20 s');
});

test('pages through a copy that only its caller can use', async () => {
  const body = Array.from({ length: 5000 }, (_, line) => `Line ${line} 😀`).join('\n');
  const { read, paths } = await site({ '/': ['text/plain', body] });
  let whole = '';
  for (let offset = 0; offset !== undefined;) {
    const { data } = await read('/', { offset });
    whole += data.content;
    offset = data.nextOffset;
  }
  expect(whole).toBe(body);
  expect(paths()).toEqual(['/robots.txt', '/']);
  expect((await read('/', { offset: 1e6 })).text).toContain('past the end');
  expect((await read('/', { offset: 9 }, await deck.as('other'))).text).toContain('fetched now');
});

test('honours robots.txt, after a redirect too', async () => {
  const rules = '\uFEFFUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: plugdeck\r\nDisallow: /*.x$';
  const { read, paths } = await site({
    '/robots.txt': ['text/plain', rules],
    '/open': ['text/plain', 'Welcome'],
    '/door': redirect('/a.x'),
  });
  expect((await read('/open')).data.content).toBe('Welcome');
  for (const path of ['/a.x', '/door']) expect((await read(path)).text).toContain('robots.txt');
  expect(paths()).toEqual(['/robots.txt', '/open', '/door']);
});

test('takes a robots.txt that redirects in circles for a missing one', async () => {
  const { read } = await site({ '/robots.txt': redirect('/robots.txt'), '/': ['', 'Hi'] });
  expect((await read('/')).data.content).toBe('Hi');
});

test('reads nothing while robots.txt fails', async () => {
  const { read, paths } = await site({ '/robots.txt': ['', '', 503], '/': ['text/plain', 'Hi'] });
  expect((await read('/')).text).toContain('HTTP 503 for its robots.txt');
  expect(paths()).not.toContain('/');
});

test('refuses loopback in any spelling, and other schemes', async () => {
  const { url, requests } = await site({ '/': ['text/plain', 'Private'] });
  const guarded = await open();
  const refusal = async (address) => (await guarded.call('fetch_page', { url: address })).text;
  for (const host of ['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]']) {
    expect(await refusal(url.replace('127.0.0.1', host))).toContain('not a public address');
  }
  expect(await refusal('file:///notes.txt')).toContain('must be a web address');
  expect(requests).toEqual([]);
});

test.each(['/', '/robots.txt'])('refuses a redirect from %s to a private host', async (path) => {
  const inner = await site({ '/': ['text/plain', 'Private'] });
  const outer = await site({ [path]: redirect(inner.url) });
  const guarded = await open({ allowHosts: [new URL(outer.url).host] });
  expect((await outer.read('/', {}, guarded)).text).toContain('not a public address');
  expect(inner.requests).toEqual([]);
});

test('answers other calls while a heavy page is parsed', async () => {
  const sent = vi.fn();
  const heavy = (response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<li>a'.repeat(2e6), sent);
  const { url, read } = await site({ '/heavy': heavy, '/light': ['text/html', 'Light'] });
  const controller = new AbortController();
  const slow = deck.call('fetch_page', { url: `${url}/heavy` }, { signal: controller.signal });
  await expect.poll(() => sent.mock.calls).not.toHaveLength(0);
  const light = async () => {
    for (let turn = 0; turn < 10; turn++) await read('/light');
    return (await read('/light')).data.content;
  };
  expect(await Promise.race([slow, light()])).toBe('Light');
  controller.abort();
  await expect(slow).rejects.toThrow(/abort/i);
});
