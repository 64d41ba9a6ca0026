import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { ACCESS, LAB, bearer, serve } from '../support/console.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';

describe.skipIf(!CHROMIUM)('safeguards of the console in Chromium', () => {
  test('commits only on a deliberate Accept, and never shows old rows as new', async () => {
    const path = join(await scratchFolder(), 'shop.db');
    using database = new DatabaseSync(path);
    database.exec('create table stock (n); insert into stock values (1), (1), (1)');
    const total = () => database.prepare('select sum(n) as n from stock').get().n;
    const sources = { shop: { url: `sqlite:${path}`, write: true } };
    const gateway = await serve({ plugins: { db: { sources } } });
    const { page, result, go, field, press, fill, run } = await open(gateway, 'tools');
    const outcome = result.getByRole('status');

    await run('query_database', { query: 'select n from stock', limit: '2' });
    await result.getByText('Preview').click();
    await press('Next');
    await expectText(result, /Page 2.*Rows 3-3 of 3/s);
    await press('Previous');
    await expectText(result, /Page 1.*Rows 1-2 of 3/s);
    await press('Next');
    expect(await field('cursor').count()).toBe(0);

    await fill('execute_sql', { query: `update stock set n = n + 1${'\n-- why'.repeat(80)}` });
    await page.keyboard.press('Control+Enter');
    await page.locator('dialog [aria-disabled=false]', { hasText: 'Accept' }).waitFor();
    for (const keys of ['Control+Enter', 'Enter', 'Space']) await page.keyboard.press(keys);
    await press('Decline');
    await expectText(outcome, 'Declined');
    expect(total()).toBe(3);

    // The key is still down when the question closes, and repeats.
    await page.keyboard.down('Control');
    await page.keyboard.down('Enter');
    expect(await page.locator('.question').evaluate((text) => text.scrollTop)).toBe(0);
    await press('Accept');
    await expectText(outcome, 'Done');
    await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await page.keyboard.up('Control');
    expect(await outcome.innerText()).toMatch('Done');
    expect(total()).toBe(6);

    await run('query_database');
    await result.getByText('Preview').click();
    await expectText(result, 'Page 1');
    await expectText(result.getByRole('cell'), /^2\n2$/);

    // The answer is lost, and the browser sends the request again, as it does on a reused socket.
    await go('tools/execute_sql');
    await press('Run');
    await page.getByRole('dialog').waitFor();
    const sendTwice = async (route) => {
      await (await route.fetch()).body();
      await route.continue();
    };
    await page.route('**/mcp', sendTwice, { times: 1 });
    await press('Accept');
    await expectText(result, /No answer.*may have run/s);
    expect(total()).toBe(9);
    await go('activity');
    await expectText(page.locator('tbody'), /execute_sql\s+db\s+Cancelled/);
  });

  test('signs in, keeps to the profile, and signs out when the key is revoked', async () => {
    const gateway = await serve(ACCESS);
    const other = await connectClient(gateway.url, { headers: bearer('key-of-ops') });
    await other.callTool({ name: 'fail', arguments: { reason: 'a private matter' } });
    const { page, problems, go, field, press, run, result, signIn } = await open(gateway, '');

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

    await gateway.configure({ auth: { keys: {} } });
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
    const { page, problems, result, press, run } = await open(gateway, 'tools');

    await run('parrot', { content: JSON.stringify(content) });
    await press('Format as Markdown');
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
});
