import { describe, expect, onTestFinished, test } from 'vitest';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { inRepository } from '../../scripts/launch.ts';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { serve } from '../support/console.ts';

describe.skipIf(!CHROMIUM)('the console in Chromium', () => {
  test('runs a query by keyboard alone, and draws a chart', async () => {
    const services = await startWeatherServices();
    onTestFinished(services.close);
    const gateway = await serve({
      plugins: { db: {}, calculator: {}, weather: { endpoints: services.endpoints } },
    });
    const { page, problems, result, go, run } = await open(gateway, '');
    await expectText(page.getByRole('listitem', { name: 'weather' }), 'Loaded');
    await go('tools');
    await page.getByRole('link', { name: 'weather_chart' }).waitFor();

    const found = page.getByRole('navigation', { name: 'tools' }).getByRole('link');
    await page.getByRole('searchbox').fill('math');
    await expectText(found, /^calculate$/);
    await found.focus();
    await page.keyboard.press('/');
    await page.keyboard.insertText('read-only sql');
    await expectText(found, /^query_database$/);
    await page.keyboard.press('Tab');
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
    await expectText(result.frameLocator('iframe').getByRole('cell'), /^Kettle\na\|\*b\*$/);

    expect(services.requests).toEqual([]);
    await page.getByRole('searchbox').clear();
    await run('weather_chart', { city: 'Oslo' });
    await result.getByText('Preview').click();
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
    await expectText(page.getByRole('main'), 'No recent calls');
    await go('tools/import_orders');
    await expectText(page.getByRole('link', { name: 'import_orders' }), 'Running');
    expect(await page.title()).toBe('import_orders · Tools · Plugdeck');
    const leaving = () => dispatchEvent(new Event('beforeunload', { cancelable: true }));
    expect(await page.evaluate(leaving)).toBe(false);
    await press('Cancel');
    await expectText(page.locator(':focus'), 'Run');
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
    await field('arguments').fill('{"note": "kept", "count": 1.5}');
    await field('Form').check();
    expect(await field('note').inputValue()).toBe('kept');
    await press('Run');
    await expectText(result, 'No result yet');

    await run('grow');
    await page.getByRole('link', { name: 'sprout' }).waitFor();

    await go('resources');
    await field('topic').fill('pl');
    await press('plums');
    expect(await page.locator(':focus').inputValue()).toBe('plums');
    await press('Read');
    await expectText(result, 'All about plums.');

    await go(`resources/${encodeURIComponent('shelf://{row}/{place}')}`);
    const places = page.getByRole('group', { name: 'Suggestions for place' });
    await field('place').focus();
    await field('row').fill('b');
    await expectText(places, /b7\s+4 more/);
    await press('4 more');
    await expectText(places, 'b11');

    await go('prompts/code_review');
    await field('code').fill('let a = 1;');
    await press('Get prompt');
    await expectText(result.locator('pre'), 'let a = 1;');
    expect(problems).toEqual([]);
  });

  test('shows text as it was sent, and opens what a result links to', async () => {
    const { result, press, run } = await open(await serve(), 'tools');
    const python = '# comment\ndef f(_a_):\n    return "C:\\*"';
    const yaml = '# 北京\nall:\n  - *web_*';
    const blob = Buffer.from(yaml).toString('base64');
    const content = [
      { type: 'text', text: python },
      { type: 'resource', resource: { uri: 'x:a', mimeType: 'application/yaml', blob } },
      { type: 'resource_link', name: 'Figs', uri: 'note://figs' },
    ];
    await run('parrot', { content: JSON.stringify(content) });
    await expect.poll(() => result.locator('pre').allTextContents()).toEqual([python, yaml]);
    await press('Open Figs');
    await expectText(result, 'All about figs.');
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
    const { page, problems, go, press, part } = await open(gateway, '', screen);
    await expectText(part('clock'), /\d tools.*Connected/s);
    await expectText(part('broken'), /No tools, resources or prompts.*Last error.*7/s);
    expect(gateway.log()).not.toContain('The check ran');
    await press('Run health checks');
    await expectText(part('lab'), /Check failed\s+The oven is cold.\s+Light it./);

    const views = {
      overview: 'Uptime',
      'tools/mirror': 'urgent',
      activity: 'No recent calls',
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
    await expectText(page.getByRole('alert'), 'Offline');
  });
});
