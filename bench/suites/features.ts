import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { markdownTable } from '@plugdeck/core';
import { startDify } from '../../packages/tool-dify/test/dify.ts';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { CLI, cleanEnv } from '../../scripts/launch.ts';
import { localServer } from '../../tests/support/local-server.ts';
import { configFlags } from '../harness/adders.ts';
import { type Send, httpClient, poolTo, stdioClient } from '../harness/clients.ts';
import { type Feature, features } from '../harness/features.ts';
import { median, timed } from '../harness/measure.ts';
import { HTTP, gateway, start, startHttp } from '../harness/server.ts';

type Ask = (feature: Feature, args: Record<string, unknown>) => Promise<string>;

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index));

/** A SearXNG instance, and pages of any size. */
const startWeb = () =>
  localServer(({ url }, response) => {
    if (url.pathname === '/search') {
      const results = lines(20, String).map((n) => ({
        url: `https://example.com/${n}`,
        title: `Result ${n}`,
        content: 'Text.',
      }));
      return response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ results }));
    }
    if (url.pathname !== '/page') return response.writeHead(404).end();
    const paragraph = (n: number) =>
      `<p>Paragraph ${n} has a <a href="/${n}">link</a>. ${'More words follow. '.repeat(10)}</p>`;
    const body = lines(200 * Number(url.searchParams.get('size')), paragraph).join('');
    return response.setHeader('content-type', 'text/html').end(`<main>${body}</main>`);
  });

const through =
  (send: Send): Ask =>
  async ({ name, method = 'tools/call' }, args) =>
    JSON.stringify(
      await send(method, method === 'resources/read' ? { uri: name } : { name, arguments: args }),
    );

/** Wall time of every feature and command, through each interface. Outside services are local. */
export default async function everyFeature(): Promise<string> {
  const [weather, dify, web] = await Promise.all([startWeatherServices(), startDify(), startWeb()]);
  const flags = configFlags({
    plugins: {
      weather: { endpoints: weather.endpoints },
      dify: { url: dify.url, apiKey: 'app-chat' },
      search: {
        providers: [{ type: 'searxng', url: web.url, requestsPerSecond: 1000 }],
        allowHosts: [new URL(web.url).host],
        folders: ['.'],
      },
    },
  });
  const home = dirname(flags[1] ?? '');
  for (const size of [1, 10]) {
    const section = (n: number) =>
      `## Part ${n}\n\nOn topic${n % 50}. ${'Some more words. '.repeat(22)}\n`;
    writeFileSync(join(home, `size${size}.md`), lines(50 * size, section).join('\n'));
  }
  const env = cleanEnv({ HOME: home, APPDATA: home, USERPROFILE: home });
  const cli = async (...words: string[]) =>
    (await promisify(execFile)(process.execPath, [CLI, ...words], { env, cwd: home })).stdout;
  const atTerminal: Ask = ({ name, method }, args) => {
    const words = Object.entries(args).map(
      ([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    return cli(
      method ? (method === 'prompts/get' ? 'prompt' : 'read') : 'call',
      name,
      ...words,
      '--json',
      ...flags,
    );
  };

  const [stdio, http] = [start(gateway(flags)), await startHttp(gateway([...flags, ...HTTP]))];
  const pool = poolTo(http.port);
  let run = 0;
  const time = async (ask: Ask, times: number, feature: Feature, size: number) => {
    const samples: number[] = [];
    while (samples.length < times) {
      const args = feature.args?.(size, ++run) ?? {};
      let answer = '';
      samples.push(await timed(async () => (answer = await ask(feature, args))));
      if (!answer.includes(feature.holds))
        throw new Error(`${feature.name} gave ${answer.slice(0, 500)}`);
    }
    return String(Number(median(samples).toPrecision(2)));
  };
  try {
    const ways = [
      [through(await stdioClient(stdio, 'modern')), 9],
      [through(await httpClient(pool, 'legacy')), 9],
      [atTerminal, 1],
    ] as const;
    const rows: string[][] = [];
    for (const feature of features(web.url)) {
      const row = [`\`${feature.name}\``, feature.usual ?? ''];
      for (const [ask, times] of ways) {
        const usual = await time(ask, times, feature, 1);
        row.push(feature.usual ? `${usual} / ${await time(ask, times, feature, 10)}` : usual);
      }
      rows.push(row);
    }
    const commands = ['list', 'doctor', 'install cursor', 'uninstall cursor'].map((words) =>
      words.startsWith('uninstall') ? words.split(' ') : [...words.split(' '), ...flags],
    );
    for (const words of [...commands, ['create', 'my-plugin']]) {
      const ms = await timed(() => cli(...words));
      rows.push([`\`plugdeck ${words[0]}\``, '', '', '', String(Number(ms.toPrecision(2)))]);
    }
    return markdownTable(
      ['Milliseconds at the usual size / ten times that', 'Usual', 'stdio', 'HTTP', 'CLI'],
      rows,
    );
  } finally {
    await pool.destroy();
    await Promise.all([stdio.stop(), http.stop(), weather.close(), dify.close(), web.close()]);
  }
}
