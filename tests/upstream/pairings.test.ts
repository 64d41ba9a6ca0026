import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { olderOverHttp } from '../../apps/gateway/test/older-server.js';
import { CLI, cleanEnv, launchHttp } from '../../scripts/launch.ts';
import { connectClient } from '../support/gateway.ts';
import { localServer } from '../support/local-server.ts';
import { call, listed, testServer, toolNames } from '../support/upstreams.ts';

const SERVERS = ['oldstdio', 'oldhttp', 'oldsse', 'newstdio', 'newhttp'];
const stops = [];
let url;

beforeAll(async () => {
  const twin = ['--plugins', testServer('twin-plugin.js')];
  const [http, sse, modern] = await Promise.all([
    localServer(olderOverHttp('oldhttp')),
    localServer(olderOverHttp('oldsse')),
    launchHttp(twin, { env: { SCHEME: 'newhttp' } }),
  ]);
  const command = process.execPath;
  const mcpServers = {
    oldstdio: { command, args: [testServer('older-server.js')], env: { SCHEME: 'oldstdio' } },
    oldhttp: { type: 'http', url: `${http.url}/mcp` },
    oldsse: { url: `${sse.url}/sse` },
    newstdio: { command, args: [CLI, ...twin], env: cleanEnv({ SCHEME: 'newstdio' }) },
    newhttp: { url: modern.url },
  };
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-'));
  writeFileSync(join(folder, 'plugdeck.json'), JSON.stringify({ mcpServers }));
  const gateway = await launchHttp([
    '--config',
    join(folder, 'plugdeck.json'),
    '--plugins',
    SERVERS.join(),
  ]);
  stops.push(
    () => gateway.stop(),
    () => modern.stop(),
    http.close,
    sse.close,
    () => rmSync(folder, { recursive: true }),
  );
  url = gateway.url;
});
// A loaded machine can miss the gateway's bound for a start, and a late server changes the lists.
beforeEach(async () => listed(await connectClient(url), ...SERVERS.map((name) => `${name}_add`)));
afterAll(async () => {
  for (const stop of stops) await stop();
});

/** A client that answers a form with its own name and the question, and a prompt in upper case. */
const interviewee = (era, name, beforeAnswer = async () => {}) =>
  connectClient(url, {
    era,
    capabilities: { elicitation: {}, sampling: {} },
    setUp(client) {
      client.setRequestHandler('elicitation/create', async ({ params }) => {
        await beforeAnswer();
        return { action: 'accept', content: { word: `${name} heard ${params.message}` } };
      });
      client.setRequestHandler('sampling/createMessage', ({ params }) => ({
        role: 'assistant',
        model: 'test',
        content: { type: 'text', text: params.messages[0].content.text.toUpperCase() },
      }));
    },
  });

describe.each(SERVERS.flatMap((server) => ['legacy', 'modern'].map((era) => [era, server])))(
  'a %s client and the %s server',
  (era, server) => {
    async function connect() {
      const client = await interviewee(era, 'ada');
      const heard = (method) => {
        const all = [];
        client.setNotificationHandler(
          `notifications/${method}`,
          ({ params }) => void all.push(params),
        );
        return all;
      };
      return { client, heard, use: (name, ...rest) => call(client, `${server}_${name}`, ...rest) };
    }

    it('share tools, prompts, templates, completion, progress, logs and questions', async () => {
      const { client, heard, use } = await connect();
      expect((await use('add', { a: 2, b: 3 })).text).toBe('5');
      const { messages } = await client.getPrompt({
        name: `${server}_greet`,
        arguments: { name: 'Ada' },
      });
      expect(messages[0].content.text).toBe('Hello, Ada');
      expect((await client.readResource({ uri: `${server}://notes/7` })).contents[0].text).toBe(
        'note 7',
      );
      const ref = { type: 'ref/resource', uri: `${server}://notes/{id}` };
      const { completion } = await client.complete({ ref, argument: { name: 'id', value: 'a' } });
      expect(completion.values).toEqual(['a1', 'a2']);

      const [logs, progress] = [heard('message'), heard('progress')];
      const _meta = {
        progressToken: 'mine',
        ...(era === 'modern' && { 'io.modelcontextprotocol/logLevel': 'info' }),
      };
      await client.callTool({ name: `${server}_report`, arguments: {}, _meta });
      await expect.poll(() => logs).toEqual([{ level: 'warning', data: 'careful' }]);
      expect(progress).toEqual([{ progressToken: 'mine', progress: 1, total: 2, message: 'half' }]);

      expect((await use('interview', { who: 'q' })).text).toBe('q: ADA HEARD Q');
    });

    it('share cancellation, subscriptions and list changes', async () => {
      const { client, heard, use } = await connect();
      const stop = new AbortController();
      const waits = use('wait', {}, { signal: stop.signal }).catch(() => {});
      await expect.poll(async () => (await use('waiting')).text).toBe('1');
      stop.abort();
      await waits;
      await expect.poll(async () => (await use('waiting')).text).toBe('0');

      const uri = `${server}://notes/1`;
      const [updates, changes] = [heard('resources/updated'), heard('tools/list_changed')];
      const listen = await (era === 'modern'
        ? client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] })
        : client.subscribeResource({ uri }));
      await expect.poll(async () => (await use('touch'), updates[0]?.uri)).toBe(uri);
      const before = await toolNames(client);
      await use('grow');
      await expect.poll(() => changes.length).toBeGreaterThan(0);
      const grown = async () => (await toolNames(client)).find((name) => !before.includes(name));
      await expect.poll(grown).toBeDefined();
      expect((await call(client, await grown())).text).toBe('new');
      await (era === 'modern' ? listen.close() : client.unsubscribeResource({ uri }));
      await expect.poll(async () => (await use('touch')).text).toBe('0');
    });
  },
);

it.each(['oldhttp', 'newstdio', 'newhttp'])(
  '%s asks each of many callers its own question',
  async (server) => {
    let arrived = 0;
    const together = () => (arrived++, expect.poll(() => arrived).toBe(4));
    const names = ['a', 'b', 'c', 'd'];
    const clients = await Promise.all(
      names.map((name, at) => interviewee(at % 2 ? 'legacy' : 'modern', name, together)),
    );
    const results = await Promise.all(
      clients.map((client, at) => call(client, `${server}_interview`, { who: names[at] })),
    );
    expect(results.map(({ text }) => text)).toEqual([
      'a: A HEARD A',
      'b: B HEARD B',
      'c: C HEARD C',
      'd: D HEARD D',
    ]);
  },
);

it('resumes a stream that the server closed before the answer', async () => {
  expect((await call(await connectClient(url), 'oldhttp_poll')).text).toBe('polled');
});

it('mirrors arguments into the headers that a 2026-07-28 server demands', async () => {
  const client = await connectClient(url, { era: 'legacy' });
  expect((await call(client, 'newhttp_city', { name: ' 北京\n' })).text).toBe(' 北京\n');
});
