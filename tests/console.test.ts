import { hash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startWeatherServices } from '../packages/tool-weather/test/services.ts';
import { inRepository } from '../scripts/launch.ts';
import { findProgram } from './support/environment.ts';
import { connectClient, fixture, serveGateway, withConfig } from './support/gateway.ts';
import { localServer } from './support/local-server.ts';

const CHROMIUM = findProgram('chromium');
const LAB = fixture('console-plugin.js');
vi.setConfig({ testTimeout: 90_000 });

const ACCESS = {
  auth: {
    keys: {
      ops: { sha256: hash('sha256', 'key-of-ops'), profile: 'admin' },
      guest: { sha256: hash('sha256', 'key-of-guest'), profile: 'reader' },
    },
  },
  profiles: { admin: { admin: true }, reader: { readOnly: true } },
};
const bearer = (key) => ({ authorization: `Bearer ${key}` });

/** Serves the lab plugin and those that `config` names, so that no other can reach the internet. */
async function serve(config = {}) {
  const plugins = { [LAB]: {}, ...config.plugins };
  const flags = await withConfig({ ...config, plugins });
  const only = Object.keys({ ...plugins, ...config.mcpServers }).join();
  const gateway = await serveGateway([...flags, '--plugins', only]);
  return { ...gateway, home: new URL('/', gateway.url).href, configPath: flags[1] };
}

describe('over HTTP', () => {
  test('serves the page under a strict policy, and nothing beside its files', async () => {
    const { home } = await serve(ACCESS);
    const page = await fetch(home);
    const policy = page.headers.get('content-security-policy');
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
    expect(page.headers.get('cache-control')).toBe('no-cache');

    const script = await fetch(new URL(/src="(.*?)"/.exec(await page.text())[1], home));
    expect(script.headers.get('content-encoding')).toBe('gzip');
    expect(script.headers.get('cache-control')).toContain('immutable');
    expect(await script.text()).toContain('plugdeck-console');
    for (const path of ['console/missing.js', 'console/..%2f..%2f..%2fcli.js', 'cli.js']) {
      expect((await fetch(home + path)).status).toBe(404);
    }
    expect(await (await fetch(home, { method: 'POST' })).text()).toContain('/mcp');
  });

  test('tells each caller only what its profile allows', async () => {
    const gateway = await serve({ ...ACCESS, http: { publicUrl: 'https://mcp.example/a/' } });
    const ask = (path, headers, method = path === 'checks' ? 'POST' : 'GET') =>
      fetch(`${gateway.home}console/api/${path}`, { method, headers });
    for (const path of ['session', 'owners', 'setup', 'status', 'checks', 'activity']) {
      expect((await ask(path)).status).toBe(401);
    }
    const guest = bearer('key-of-guest');
    expect((await ask('status', guest)).status).toBe(403);
    expect((await ask('checks', guest)).status).toBe(403);
    expect((await ask('checks', bearer('key-of-ops'), 'GET')).status).toBe(405);
    expect(gateway.log()).not.toContain('The check ran');

    const names = (await (await ask('owners', guest)).json()).map(({ name }) => name);
    expect(names).toContain('mirror');
    expect(names).not.toContain('book_table');
    expect((await (await ask('setup', guest)).json()).url).toBe('https://mcp.example/a/mcp');

    const streams = await Promise.all(Array.from({ length: 21 }, () => ask('activity', guest)));
    expect(streams.filter(({ status }) => status === 429)).toHaveLength(1);
    await Promise.all(streams.map(({ body }) => body.cancel()));
  });

  test('says that it is guarded once a key is added', async () => {
    const { home, configPath } = await serve();
    const guarded = async () => (await fetch(`${home}console/api/guarded`)).json();
    expect(await guarded()).toBe(false);
    await writeFile(configPath, JSON.stringify(ACCESS));
    await expect.poll(guarded).toBe(true);
  });

  test('is off with "console": false', async () => {
    const { home } = await serve({ console: false });
    expect((await fetch(home)).status).toBe(404);
    expect((await fetch(`${home}console/api/status`)).status).toBe(404);
  });
});

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--no-first-run',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    });
  });
  afterAll(() => browser?.close());

  /** Opens the console. `problems` collects console errors and requests to any other origin. */
  async function open({ home }, route, options = {}) {
    const page = await browser.newPage({ reducedMotion: 'reduce', ...options });
    onTestFinished(() => page.close());
    const problems = [];
    page.on('console', (line) => /error|warning/.test(line.type()) && problems.push(line.text()));
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('request', (sent) => {
      if (!sent.url().startsWith(home) && !sent.url().startsWith('data:'))
        problems.push(sent.url());
    });
    const go = (to) => page.goto(`${home}#/${to}`);
    await go(route);
    const result = page.getByRole('region', { name: 'Result' });
    const field = (name) => page.getByLabel(name, { exact: true });
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    async function run(tool, texts = {}) {
      await go(`tools/${tool}`);
      await page.locator('nav [aria-current=true]', { hasText: tool }).waitFor();
      for (const [name, text] of Object.entries(texts)) await field(name).fill(text);
      await press('Run');
    }
    return { page, problems, result, go, field, press, run };
  }

  const expectText = (locator, text) =>
    expect.poll(async () => (await locator.allInnerTexts()).join('\n')).toMatch(text);

  test('runs a query by keyboard alone, and draws a chart', async () => {
    const services = await startWeatherServices();
    onTestFinished(services.close);
    const gateway = await serve({
      plugins: { db: {}, weather: { endpoints: services.endpoints } },
    });
    const { page, problems, result, go, run } = await open(gateway, '');
    await expectText(page.getByRole('listitem', { name: 'weather' }), 'Loaded');
    await go('tools');
    await page.getByRole('link', { name: 'weather_chart' }).waitFor();

    await page.keyboard.press('/');
    await page.keyboard.type('read-only sql');
    await expectText(
      page.getByRole('navigation', { name: 'tools' }).getByRole('link'),
      /^query_database$/,
    );
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expectText(page.locator(':focus'), 'Query a database');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.insertText(
      "SELECT name, 'a|*b*' AS odd FROM products WHERE price_cents = ?",
    );
    await page.keyboard.press('Tab');
    await page.keyboard.insertText('[4500]');
    await page.keyboard.press('Control+Enter');
    await expectText(result.getByRole('cell'), /^Kettle\na\|\*b\*$/);

    expect(services.requests).toEqual([]);
    await page.getByRole('searchbox').clear();
    await run('weather_chart', { city: 'Oslo' });
    const width = () => result.getByRole('img').evaluate((image) => image.naturalWidth);
    await expect.poll(width).toBeGreaterThan(500);
    await expectText(result, 'Oslo');
    expect(problems).toEqual([]);
  });

  test('shows progress, cancels, and asks the user', async () => {
    const gateway = await serve();
    const { page, problems, result, go, field, press, run } = await open(gateway, 'tools');
    await run('import_orders');
    await expectText(result, /Reading orders\s+3 of 10/);
    await go('activity');
    await expectText(page.getByRole('main'), 'No calls yet');
    await go('tools/import_orders');
    await press('Cancel');
    await expectText(result.getByRole('status'), 'Cancelled');
    await expect.poll(() => gateway.log()).toContain('The import was stopped');

    await run('book_table');
    await expectText(page.getByRole('dialog'), /book_table asks\s+Which table/);
    await press('Send answer');
    await expectText(page.getByRole('alert'), 'This is required.');
    await field('guests').fill('4');
    await page.keyboard.press('Enter');
    await expectText(result, 'accept {"guests":4,"seating":"terrace"}');
    await press('Run');
    await press('Decline');
    await expectText(result, 'decline {}');
    await press('Run');
    await page.getByRole('dialog').press('Escape');
    await expectText(result, 'cancel {}');

    await go('activity');
    await expectText(page.getByRole('row').last(), /import_orders\s+lab\s+Cancelled\s+[\d.]+ m?s/);
    expect(problems).toEqual([]);
  });

  test('sends what the form holds, reads resources, gets prompts and follows the list', async () => {
    const gateway = await serve({ plugins: { prompts: {} } });
    const { page, problems, result, go, field, press, run } = await open(gateway, 'tools/mirror');
    await field('urgent').selectOption('false');
    await field('M').check();
    await run('mirror', {
      note: '007',
      count: '0',
      tags: 'a, b\n北京',
      extra: '{"rows":[{"n":1}]}',
    });
    await expectText(result.getByRole('columnheader'), /^n$/);
    await result.getByRole('radio', { name: 'Text' }).check();
    expect(JSON.parse(await result.locator('pre').innerText())).toEqual({
      note: '007',
      count: 0,
      urgent: false,
      tags: ['a, b', '北京'],
      sizes: ['M'],
      extra: { rows: [{ n: 1 }] },
    });
    await page.getByRole('radiogroup', { name: 'Edit as' }).getByLabel('JSON').check();
    await run('mirror', { arguments: '{"note": ""}' });
    await expectText(result, '{"note":""}');

    await run('grow');
    await page.getByRole('link', { name: 'sprout' }).waitFor();

    await go('resources');
    await field('topic').fill('pl');
    await press('plums');
    await press('Read');
    await expectText(result, 'All about plums.');

    await go('prompts/code_review');
    await field('code').fill('let a = 1;');
    await press('Get prompt');
    await expectText(result.locator('pre'), 'let a = 1;');
    expect(problems).toEqual([]);
  });

  test('signs in, keeps to the profile, and signs out when the key is revoked', async () => {
    const gateway = await serve(ACCESS);
    const other = await connectClient(gateway.url, { headers: bearer('key-of-ops') });
    await other.callTool({ name: 'fail', arguments: { reason: 'a private matter' } });
    const { page, problems, go, field, press, run, result } = await open(gateway, '');
    async function signIn(key) {
      await field('API key or access token').fill(key);
      await press('Sign in');
    }

    await signIn(' key-of-guest ');
    await expectText(page.getByRole('navigation', { name: 'Pages' }), /^Tools/);
    await run('mirror', { note: 'a private matter' });
    await expectText(result.getByRole('status'), 'Done');
    expect(await page.getByRole('link', { name: 'book_table' }).count()).toBe(0);
    await go('activity');
    await page.reload();
    await expectText(page.locator('tbody code'), /^mirror$/);

    await press('Sign out');
    expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain(
      'key-of',
    );
    await signIn('key-of-ops');
    await expectText(
      page.getByRole('row'),
      /mirror\s+lab\s+key:guest\s+Done.*fail\s+lab\s+key:ops\s+Error/s,
    );
    await other.readResource({ uri: 'note://private' });
    await expectText(page.getByRole('row').nth(1), 'note://{topic}');
    expect(await page.content()).not.toContain('private');

    await go('connect');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await field('Cursor').check();
    await page.getByRole('region', { name: 'Snippet' }).getByRole('button').click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText()))).toEqual({
      mcpServers: {
        plugdeck: { url: gateway.url, headers: { Authorization: 'Bearer ${env:PLUGDECK_TOKEN}' } },
      },
    });
    expect(problems).toEqual([]);

    await writeFile(gateway.configPath, JSON.stringify({ auth: { keys: {} } }));
    await expectText(page.getByRole('alert'), 'no longer lets you in');
    await signIn('key-of-ops');
    await expectText(page.getByRole('alert'), 'is wrong');
  });

  test('shows hostile text as text, and loads nothing that it names', async () => {
    const remote = await localServer((_, response) => response.end());
    onTestFinished(remote.close);
    const attack = `<img src="${remote.url}/a" onerror="window.pwned=1"><script>window.pwned=1</script>`;
    const hostile = `# Hello\n${attack}\n\n![pixel](${remote.url}/b) [click](javascript:window.pwned=1)
<link rel="stylesheet" href="${remote.url}/c"><iframe src="${remote.url}/d"></iframe>

|h|\n|-|\n|${attack}|`;
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="fetch('${remote.url}/e')"><image href="${remote.url}/f"/></svg>`;
    const content = [
      { type: 'text', text: hostile },
      { type: 'text', text: JSON.stringify([{ [attack]: attack }]) },
      { type: 'image', mimeType: 'image/svg+xml', data: btoa(svg) },
      { type: 'resource', resource: { uri: 'x:a', mimeType: 'text/html', text: attack } },
      { type: 'resource', resource: { uri: 'x:b', mimeType: 'text/html', blob: btoa(attack) } },
      { type: 'resource_link', name: attack, uri: 'javascript:window.pwned=1' },
    ];
    const gateway = await serve({ plugins: { [LAB]: { hostile } } });
    const { page, problems, result, run } = await open(gateway, 'tools');

    await run('parrot', { content: JSON.stringify(content) });
    await expectText(result, 'Image not loaded: pixel');
    expect(await result.getByRole('cell').allInnerTexts()).toEqual([attack, attack]);
    await expect.poll(() => result.locator('img').evaluate((one) => one.naturalWidth)).toBe(9);
    expect(
      await page.locator('main :is(script, iframe, link, [onerror], [href^=javascript])').count(),
    ).toBe(0);
    expect(await result.getByRole('link', { name: 'Download' }).getAttribute('href')).toMatch(
      /^data:application\/octet-stream/,
    );
    await run('fail', { reason: hostile });
    await expectText(result, attack);

    expect(await page.evaluate(() => 'pwned' in window)).toBe(false);
    expect(remote.requests).toEqual([]);
    expect(problems).toEqual([]);
    // The second line of defence: the browser itself refuses markup.
    await expect(page.evaluate(() => (document.body.innerHTML = '<b>'))).rejects.toThrow(
      'TrustedHTML',
    );
  });

  test('reports health when asked, and fits a narrow, dark screen', async () => {
    const mcpServers = {
      clock: {
        command: process.execPath,
        args: [inRepository('packages/tool-system/dist/cli.js')],
      },
      broken: { command: process.execPath, args: ['-e', 'process.exit(7)'] },
    };
    const gateway = await serve({ mcpServers });
    const screen = { viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
    const { page, problems, go, press } = await open(gateway, '', screen);
    const row = (name) => page.getByRole('listitem', { name });
    await expectText(row('clock'), /3 tools.*Connected/s);
    await expectText(row('broken'), /No tools, resources or prompts.*Last error.*7/s);
    expect(gateway.log()).not.toContain('The check ran');
    await press('Run health checks');
    await expectText(row('lab'), /Check failed\s+The oven is cold.\s+Light it./);

    const views = {
      overview: 'Uptime',
      'tools/mirror': 'urgent',
      activity: 'No calls',
      connect: 'Add to',
    };
    for (const [route, text] of Object.entries(views)) {
      await go(route);
      await expectText(page.getByRole('main'), text);
      const overflows = (all) => all.some((box) => box.scrollWidth > box.clientWidth);
      expect(await page.locator('html, main, .detail').evaluateAll(overflows)).toBe(false);
    }

    const red = () =>
      page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    expect(await red()).toBeLessThan(50);
    await press('Use the light theme');
    await page.reload();
    expect(await red()).toBeGreaterThan(200);
    expect(problems).toEqual([]);

    await expectText(page.getByRole('main'), 'Add to');
    await gateway.stop();
    await expectText(page.getByRole('banner'), 'Offline');
  });
});
