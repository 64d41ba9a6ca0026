import { expect, test } from 'vitest';
import { ACCESS, bearer, serve } from './support/console.ts';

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
  const { home, configure } = await serve();
  const guarded = async () => (await fetch(`${home}console/api/guarded`)).json();
  expect(await guarded()).toBe(false);
  await configure(ACCESS);
  await expect.poll(guarded).toBe(true);
});

test('is off with "console": false', async () => {
  const { home } = await serve({ console: false });
  expect((await fetch(home)).status).toBe(404);
  expect((await fetch(`${home}console/api/status`)).status).toBe(404);
});
