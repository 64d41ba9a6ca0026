// Results and health checks in the console, from real databases and from services on loopback.
import { describe, expect, onTestFinished, test } from 'vitest';
import { startDify } from '../../packages/tool-dify/test/dify.ts';
import { providerServer } from '../../packages/tool-search/test/provider-server.ts';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { serve } from '../support/console.ts';
import { mariadbProgram, startMariadb } from '../support/mariadb.ts';
import { postgresProgram, startPostgres } from '../support/postgres.ts';

describe.skipIf(!CHROMIUM)('the console in Chromium', () => {
  test.skipIf(!postgresProgram || !mariadbProgram)('works on PostgreSQL and MariaDB', async () => {
    const [postgres, maria] = await Promise.all([startPostgres(), startMariadb()]);
    const servers = Object.entries({ postgres, maria });
    for (const [, server] of servers) {
      onTestFinished(() => server.stop());
      await server.sql('create table prices (name text, amount decimal(22, 2))');
    }
    const sources = Object.fromEntries(
      servers.map(([name, { url }]) => [name, { url, write: true }]),
    );
    const gateway = await serve({ plugins: { db: { sources } } });
    const { problems, result, go, field, press, fill, part } = await open(gateway, 'tools');

    for (const [source, server] of servers) {
      await fill('execute_sql', {
        query: `insert into prices values ('_${source}_|', 12345678901234567.80)`,
      });
      await field('source').selectOption(source);
      await press('Run');
      await press('Accept');
      await expectText(result, 'Committed');
      expect(await server.sql('select name from prices')).toEqual([[`_${source}_|`]]);

      await fill('query_database', { query: 'select * from prices' });
      await field('source').selectOption(source);
      await press('Run');
      await expectText(
        result.frameLocator('iframe').getByRole('cell'),
        `_${source}_|\n12345678901234567.80`,
      );
    }

    await go('overview');
    const findings = (ok) => part('db').locator(`[data-ok=${ok}]`);
    await press('Run health checks');
    await expectText(findings(true), /PostgreSQL.*MariaDB/s);
    await maria.halt();
    await press('Run health checks');
    await expectText(findings(false), 'maria');
    await expectText(findings(true), 'PostgreSQL');
    await expectText(part('db'), 'Check failed');
    expect(problems).toEqual([]);
  });

  test('works on weather, search and Dify', async () => {
    const [weather, dify, search] = await Promise.all([
      startWeatherServices(),
      startDify(),
      providerServer('searxng'),
    ]);
    onTestFinished(weather.close);
    onTestFinished(dify.close);
    const gateway = await serve({
      plugins: {
        weather: { endpoints: weather.endpoints },
        search: { providers: [search.settings] },
        dify: { url: dify.url, apiKey: 'app-chat' },
      },
    });
    const { problems, result, go, press, run, part } = await open(gateway, 'tools');

    await run('get_weather_forecast', { city: 'Oslo' });
    await expectText(result, 'Oslo');
    await expectText(result.getByRole('cell'), /\d/);
    await run('search_web', { query: 'tides' });
    await expectText(result, /Tide tables\s+https:\/\/sea.example\/tides/);
    await run('generate_dify', { message: 'How deep is the sea?' });
    await expectText(result, /Done.*How deep is the sea/s);

    await go('overview');
    await press('Run health checks');
    for (const name of ['weather', 'search', 'dify']) await expectText(part(name), 'Healthy');
    expect(problems).toEqual([]);
  });
});
