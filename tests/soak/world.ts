import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { HTTP, gateway, startHttp } from '../../bench/harness/server.ts';
import { startDify } from '../../packages/tool-dify/test/dify.ts';
import { providerServer } from '../../packages/tool-search/test/provider-server.ts';
import { startWeatherServices } from '../../packages/tool-weather/test/services.ts';
import { inRepository } from '../../scripts/launch.ts';
import { scratchFolder } from '../support/environment.ts';
import { CLI, cleanEnv, fixture, withConfig } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { startPostgres } from '../support/postgres.ts';
import { startRedis } from '../support/redis.ts';
import { LONG } from '../support/tasks.ts';
import { keysFor } from '../support/team.ts';

/** Each is also its own API key. */
export const CALLERS = ['ada', 'bob', 'cy'];

/** Two replicas with every plugin and three upstreams, and all that they depend on, on loopback. */
export async function startWorld() {
  const [postgres, redis, weather, dify, provider, pages, notes] = await Promise.all([
    startPostgres(),
    startRedis(),
    startWeatherServices(),
    startDify(),
    providerServer('searxng'),
    localServer(({ url }, response) => {
      if (url.pathname === '/robots.txt') return response.writeHead(404).end();
      return response
        .setHeader('content-type', 'text/html')
        .end(`<h1>Page</h1><p>This is ${url.search}.</p>`);
    }),
    scratchFolder(),
  ]);
  for (const server of [postgres, redis]) onTestFinished(() => server.stop());
  for (const server of [weather, dify, pages]) onTestFinished(() => server.close());
  await writeFile(join(notes, 'tides.md'), '# Tides\n\nHigh water is at noon.\n');
  await writeFile(join(notes, 'empty.db'), '');

  const probe = fixture('probe-plugin.js');
  const flags = await withConfig({
    plugins: {
      db: {
        sources: { pg: { url: postgres.url }, lite: { url: `sqlite:${join(notes, 'empty.db')}` } },
      },
      weather: { endpoints: weather.endpoints },
      search: {
        providers: [provider.settings],
        folders: [notes],
        allowHosts: [new URL(pages.url).host],
      },
      dify: { url: dify.url, apiKey: 'app-chat' },
      [probe]: {},
      [LONG]: { prefix: 'long' },
    },
    mcpServers: {
      new: { command: process.execPath, args: [CLI, '--plugins', probe], env: cleanEnv() },
      slow: { command: process.execPath, args: [CLI, '--plugins', LONG], env: cleanEnv() },
      old: { command: process.execPath, args: [inRepository('tests/soak/legacy-upstream.js')] },
    },
    auth: { keys: keysFor(Object.fromEntries(CALLERS.map((name) => [name, 'member']))) },
    profiles: { member: { rateLimit: { calls: 1_000_000, seconds: 60 } } },
    redis: redis.url,
    // Short, so that what clients abandon has expired by the time it is counted.
    limits: {
      sessionIdleSeconds: 10,
      handleSeconds: 10,
      questionSeconds: 10,
      callSeconds: 20,
      taskAfterSeconds: 0.2,
      tasks: 200,
    },
  });
  const start = () => startHttp(gateway([...HTTP, ...flags]));
  const urlOf = ({ port }) => `http://127.0.0.1:${port}/mcp`;
  const replicas = await Promise.all([start(), start()]);
  onTestFinished(() => Promise.all(replicas.map((replica) => replica.stop())));
  const urls = replicas.map(urlOf);

  /** Replaces the second replica, as Kubernetes would. The first lives on, so that a leak shows. */
  async function restart() {
    urls.pop();
    await replicas[1].stop(60_000);
    expect(replicas[1].child.exitCode).toBe(0);
    const url = urlOf((replicas[1] = await start()));
    await expect.poll(async () => (await fetch(new URL('/ready', url))).ok).toBe(true);
    urls.push(url);
  }
  return { postgres, redis, pages, replicas, urls, restart };
}
