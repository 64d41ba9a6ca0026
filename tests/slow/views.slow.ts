// Our views and two of ext-apps' example servers, behind one gateway, in two hosts.
import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { inRepository } from '../../scripts/launch.ts';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { ACCESS, serve } from '../support/console.ts';
import { freePort, scratchFolder } from '../support/environment.ts';
import { connectClient } from '../support/gateway.ts';
import { listed } from '../support/upstreams.ts';

const example = (name) => ({
  command: process.execPath,
  args: [
    inRepository(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
    '--stdio',
  ],
});

const ROWS = `with recursive s(n) as (select 1 union all select n + 1 from s where n < 250)
  select n, 9007199254740992 + n as big, '<img src=x>' || n as tag from s`;
const BARS = `select '<b>tea</b>' as item, 9007199254740993 as sold union all select 'jam', 4e15`;

async function serveViews() {
  const services = await startWeatherServices();
  onTestFinished(services.close);
  // The two clocks have one address and one tool name.
  const [clock, twin] = [example('basic-vanillajs'), example('basic-vanillajs')];
  const gateway = await serve({
    plugins: { db: {}, weather: { endpoints: services.endpoints } },
    mcpServers: { clock, twin, monitor: example('system-monitor') },
  });
  const client = await connectClient(gateway.url);
  await listed(client, 'clock_get-time', 'twin_get-time', 'monitor_get-system-info');
  return gateway;
}

/** `show` runs a tool and gives its view's frame. `allow` lets that view make a call. */
async function expectViewsToWork(show, allow) {
  let view = await show('query_database', { query: ROWS });
  const firstRow = () => view.locator('tbody tr').first().getByRole('cell');
  await expectText(view.getByRole('status'), 'Rows 1–20 of 250');
  await expectText(firstRow(), /^1\n9007199254740993\n<img src=x>1$/);
  await view.getByRole('button', { name: 'Next' }).press('Enter');
  await expectText(firstRow(), /^21\n/);
  await view.getByRole('button', { name: 'big' }).press('Enter');
  await view.locator('[aria-sort=ascending] button').press('Enter');
  await expectText(firstRow(), /^250\n9007199254741242\n/);

  view = await show('chart_query', { query: BARS, chart_type: 'bar' });
  await view.getByRole('application').press('ArrowRight');
  await expectText(view.getByRole('status'), 'item: <b>tea</b>\nsold: 9007199254740993');
  await expectText(view.locator('body'), 'Point, or use');
  expect(await view.locator('b').count()).toBe(0);

  view = await show('weather_chart', { city: 'Oslo' });
  await view.getByRole('application').hover();
  await expectText(view.getByRole('status'), /^[\d-]+ \d\d:00\nTemperature: [-\d.]+ °C$/);

  view = await show('twin_get-time', {});
  const time = view.locator('#server-time');
  await expectText(time, /^\d{4}-.*Z$/);
  const before = await time.innerText();
  await view.getByRole('button', { name: 'Get Server Time' }).click();
  await allow('twin_get-time');
  await expectText(time, new RegExp(`^(?!${before})\\d{4}-.*Z$`));

  view = await show('monitor_get-system-info', {});
  await allow('poll-system-stats');
  await expectText(view.locator('#memory-percent'), /^\d+%$/);
}

describe.skipIf(!CHROMIUM)('views in Chromium', () => {
  test('work in the console', async () => {
    const gateway = await serveViews();
    const { result, fill, field, press } = await open(gateway, 'tools', {
      colorScheme: 'dark',
    });
    const show = async (tool, { chart_type, ...texts }) => {
      await fill(tool, texts);
      if (chart_type) await field('chart_type').selectOption(chart_type);
      await press('Run');
      return result.frameLocator('iframe');
    };
    await expectViewsToWork(show, async (name) => {
      await expectText(result.getByRole('alertdialog'), `run ${name},`);
      await press('Allow while open');
    });
  });

  test("follow the console's theme, cannot reach its key, and write only when allowed", async () => {
    const { page, result, signIn, run, press } = await open(await serve(ACCESS), 'tools');
    await signIn('key-of-ops');
    await run('floor_plan');
    await result.frameLocator('iframe').getByText('Free').waitFor();
    const frame = page.mainFrame().childFrames()[0];
    const attempt = (code) =>
      frame.evaluate(`(async () => ${code})().catch((error) => error.name)`);
    expect(await attempt('parent.sessionStorage.length')).toBe('SecurityError');
    expect(await attempt('sessionStorage.length')).toBe('SecurityError');
    expect(await attempt("(await fetch('../health', { mode: 'no-cors' })).type")).toBe('TypeError');

    const background = () => attempt('getComputedStyle(document.body).backgroundColor');
    expect(await background()).toBe('rgb(255, 255, 255)');
    await press('Use the dark theme');
    await expect.poll(background).toBe('rgb(23, 25, 28)');

    const book = () => attempt("view.call('book_table').then(({ text }) => text, String)");
    const refused = book();
    await press('Refuse');
    expect(await refused).toMatch('The user refused');
    const asked = book();
    await press('Run once');
    await press('Decline');
    expect(await asked).toBe('decline {}');
    expect(await attempt("view.call('read_result').catch(String)")).toMatch('cannot call');
  });

  test('work in the MCP Inspector', async () => {
    const gateway = await serveViews();
    const [port, token] = [await freePort(), crypto.randomUUID().replaceAll('-', '').repeat(2)];
    const folder = await scratchFolder();
    const env = {
      ...process.env,
      VITEST: undefined,
      CLIENT_PORT: String(port),
      MCP_SANDBOX_PORT: '0',
      MCP_APP_ORIGIN_PORT: '0',
      MCP_AUTO_OPEN_ENABLED: 'false',
      MCP_INSPECTOR_API_TOKEN: token,
      MCP_STORAGE_DIR: folder,
      MCP_CATALOG_PATH: `${folder}/catalog.json`,
    };
    const command = ['--yes', '@modelcontextprotocol/inspector@2.19.0', '--web'];
    const inspector = spawn('npx', command, { env, cwd: folder, detached: true, stdio: 'ignore' });
    onTestFinished(() => void process.kill(-Number(inspector.pid), 'SIGKILL'));
    const home = `http://127.0.0.1:${port}/`;
    await expect.poll(async () => (await fetch(home)).ok, { timeout: 200_000 }).toBe(true);

    const { page } = await open({ home }, '');
    const show = async (openApp, args) => {
      const appArgs = Buffer.from(JSON.stringify(args)).toString('base64url');
      const query = { serverUrl: gateway.url, transport: 'http', openApp, appArgs };
      await page.goto(
        `${home}?${new URLSearchParams({ ...query, autoConnect: token, autoOpen: token }).toString()}`,
      );
      await page.locator('[data-app-status="ready"]').waitFor({ timeout: 90_000 });
      return page.frameLocator('iframe').frameLocator('iframe');
    };
    await expectViewsToWork(show, () => {});
  });
});
