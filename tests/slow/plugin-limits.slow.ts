// The Limits tables of the calculator, system, prompts and Dify plugins and of docs/outbound.md,
// each just below and just above. Weather's are in weather-limits.slow.ts.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { definePlugin } from '@plugdeck/core';
import { HttpClient } from '@plugdeck/core/outbound';
import { connect } from '@plugdeck/core/testing';
import prompts from '@plugdeck/prompts';
import calculator from '@plugdeck/tool-calculator';
import dify from '@plugdeck/tool-dify';
import system from '@plugdeck/tool-system';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startDify } from '../../packages/tool-dify/test/dify.ts';
import { localServer } from '../support/local-server.ts';

const x = (length) => 'x'.repeat(length);
const times = (length, make) => Array.from({ length }, (_, n) => make(n));

async function open(plugins, options?) {
  const deck = await connect(plugins, options);
  onTestFinished(() => deck.close());
  return deck;
}

describe('calculator', async () => {
  const deck = await connect(calculator, { config: { seconds: 50 } });
  afterAll(() => deck.close());
  const ask = (args, options?) =>
    deck.call('calculate', typeof args === 'string' ? { expression: args } : args, options);

  it.each([
    ['expression', 100_000, (n) => '1'.padEnd(n), '100000'],
    ['brackets', 100, (n) => `${'('.repeat(n)}1${')'.repeat(n)}`, '100 deep'],
    ['operand', 10_000, (n) => ({ operation: 'add', a: '1'.repeat(n), b: 1 }), '10000'],
    ['digits', 1000, (digits) => ({ expression: '1/3', digits }), '1000'],
    ['result', 5033, (n) => `ones(${n})`, '15,000 characters'],
    ['factorial', 100_000, (n) => `${n}! > 0`, 'too large'],
    ['list', 100_000, (n) => `count(seq(1, ${n}))`, '100,000 entries'],
    ['power of a unit', 100, (n) => `1 m^${n}`, '±100'],
  ])('%s: %i', async (_, limit, make, refusal) => {
    expect(await ask(make(limit))).toMatchObject({ isError: false });
    expect((await ask(make(limit + 1))).text).toContain(refusal);
  });

  it.each([
    ['sqrt(2) + 1e1150 - 1e1150', 'sqrt(2) + 1e1250 - 1e1250', 'cannot establish'],
    ['10^(0.99e15)', '10^(1.01e15)', 'too large'],
    ['isprime(2^81 - 51)', 'isprime(2^82 - 57)', 'proof only below'],
  ])('answers %s, but not %s', async (below, above, refusal) => {
    expect(await ask(below)).toMatchObject({ isError: false });
    expect(await ask(above)).toMatchObject({
      isError: true,
      text: expect.stringContaining(refusal),
    });
  });

  it.each([
    ['2^1999000 + 1 - 2^1999000', '(2^2001000 + 1) / 2^2001000'],
    ['(3^40000 / 7^23000) * 7^23000 / 3^40000', '(3^42000 / 7^24000) * 7^24000 / 3^42000'],
    ['10^14999 + 1', '10^15000 + 1'],
    [`0.${'1'.repeat(100)}`, `0.${'1'.repeat(101)}`],
  ])('is exact below a bound, and approximate above it (%#)', async (below, above) => {
    expect((await ask(below)).data).toMatchObject({ exact: true });
    expect((await ask(above)).data).toMatchObject({ exact: false });
  });

  it('shortens a reading past 1,500 characters', async () => {
    expect((await ask('1'.repeat(1500))).text).not.toContain('…');
    expect((await ask('1'.repeat(1501))).text).toContain('…');
  });

  it('runs 2 to 6 calculations, lets 256 wait, and refuses the rest', async () => {
    const cancel = new AbortController();
    const settled = vi.fn();
    const endless = () =>
      ask('sum(gamma(seq(1, 90000) + 0.5))', { signal: AbortSignal.any([cancel.signal]) });
    const calls = times(258, () => endless().then(settled, () => {}));
    // Up to 4 spare slots open meanwhile, and each makes room for one more.
    const more = times(5, () => endless());
    expect((await Promise.any(more)).text).toContain('Too much work');
    expect(settled).not.toHaveBeenCalled();
    cancel.abort();
    await Promise.all(calls);
    await expect.poll(async () => (await ask('6 * 7')).text).toContain('42');
  });
});

describe('system', () => {
  const convert = (time, to = 'UTC') => ({ time, from: 'UTC', to });
  it.each([
    ['convert_time', convert('15:30'.padEnd(100)), convert('15:30'.padEnd(101))],
    ['convert_time', convert('15:30', 'UTC'.padEnd(100)), convert('15:30', 'UTC'.padEnd(101))],
    ['convert_time', convert('9999-12-31 23:59'), convert('10000-01-01 00:00')],
    ['convert_time', convert('0000-01-01 00:00'), convert('-0001-12-31 23:59')],
    ['convert_time', convert('15:30', '+18:00'), convert('15:30', '+18:01')],
    ['echo', { message: x(30_000) }, { message: x(30_001) }],
  ])('%s answers below a bound, and refuses above it (%#)', async (tool, below, above) => {
    const deck = await open(system);
    expect(await deck.call(tool, below)).toMatchObject({ isError: false });
    expect(await deck.call(tool, above)).toMatchObject({ isError: true });
  });

  it('keeps milliseconds, and nothing finer', async () => {
    const args = { time: '2027-01-01T00:00:00.1239Z', to: 'UTC' };
    expect((await (await open(system)).call('convert_time', args)).text).toMatch(/\.123\D/);
  });

  it('cuts a description in the guide at 200 characters, and a section at 9,000', async () => {
    async function guide(count, length) {
      const tools = definePlugin({
        name: 'many',
        register(deck) {
          for (let n = 10; n < 10 + count; n++)
            deck.addTool({ name: `t${n}`, description: x(length), execute: () => '' });
        },
      });
      const { client } = await open([system, tools]);
      return JSON.stringify(await client.readResource({ uri: 'help://usage' }));
    }
    expect(await guide(40, 200)).not.toContain('…');
    expect(await guide(1, 201)).toContain(`${x(200)}…`);
    expect(await guide(43, 200)).toMatch(/…and \d more/);
  });
});

describe('prompts', () => {
  function serve(files, config = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'plugdeck-limits-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const [name, text] of files) writeFileSync(join(folder, `${name}.md`), text);
    return open(prompts, { folder, config: { folders: ['.'], builtIns: false, ...config } });
  }

  it.each([
    ['bytes', 256 * 1024, (n) => ['a', x(n)], 'over 256 KB'],
    ['arguments', 32, (n) => ['a', times(n, (i) => `{{ v${i} }}`).join()], 'over 32 arguments'],
    ['messages', 100, (n) => ['a', '<!-- user -->\nHi\n'.repeat(n)], 'over 100 messages'],
    ['name', 64, (n) => [x(n), 'Hi'], 'up to 64'],
  ])("a file's %s: %i", async (_, limit, make, refusal) => {
    const { client } = await serve([make(limit)]);
    expect((await client.listPrompts()).prompts).toHaveLength(1);
    expect((await serve([make(limit + 1)])).logs.join()).toContain(refusal);
  });

  it('reads 32 folders, and 1,000 files in one', async () => {
    await serve([], { folders: Array(32).fill('.') });
    await expect(serve([], { folders: Array(33).fill('.') })).rejects.toThrow('32');
    const files = times(1001, (n) => [`p${n}`, 'Hi']);
    const { client } = await serve(files.slice(1));
    expect((await client.listPrompts()).prompts).toHaveLength(1000);
    await expect(serve(files)).rejects.toThrow('over 1000');
  });

  it('renders 5 million characters', async () => {
    const { client } = await serve([['a', '{{ a }}{{ a }}{{ b -}}']]);
    const render = (b) => client.getPrompt({ name: 'a', arguments: { a: x(2_499_999), b } });
    expect((await render('12')).messages).toHaveLength(1);
    await expect(render('123')).rejects.toThrow('5 million');
  });
});

describe('Dify', () => {
  const END = { event: 'message_end' };
  const say = (answer) => ({ event: 'message', answer });

  async function start(config = {}) {
    const app = await startDify();
    onTestFinished(app.close);
    const deck = await open(dify, { config: { url: app.url, apiKey: 'app-chat', ...config } });
    const ask = (message = 'Hi', options?) => deck.call('generate_dify', { message }, options);
    const hear = (...events) => {
      app.control.script = (send, response) => {
        events.forEach(send);
        response.end();
      };
      return ask();
    };
    return { app, ask, hear };
  }

  it('takes an hour to answer in, and a message of 200,000 characters', async () => {
    await expect(start({ timeoutSeconds: 3601 })).rejects.toThrow('3600');
    const { ask } = await start({ timeoutSeconds: 3600 });
    expect((await ask(x(200_000))).isError).toBe(false);
    expect((await ask(x(200_001))).text).toContain('200000');
  });

  it('gives an answer of 1,000,000 characters, in parts of 12,000', async () => {
    const { hear } = await start();
    expect((await hear(say(x(12_000)), END)).data).not.toHaveProperty('more');
    expect((await hear(say(x(12_001)), END)).text).toContain('\n1 more characters');
    expect((await hear(say(x(1_000_000)), END)).text).toContain('988000 more');
    expect((await hear(say(x(1_000_001)), END)).text).toContain('over 1,000,000');
  });

  it('reads a stream of 100 MB', async () => {
    const { hear } = await start();
    const audio = (megabytes) =>
      Array(megabytes * 10).fill({ event: 'tts_message', audio: x(1e5) });
    expect((await hear(...audio(99), say('Done'), END)).text).toMatch(/^Done/);
    expect((await hear(...audio(100), say('Done'), END)).text).toContain('100 MB');
  });

  it.each([10, 11])('of %i citations and files, gives 10 and counts the rest', async (count) => {
    const { hear } = await start();
    const files = times(count, (n) => ({ event: 'message_file', url: `/files/${n}` }));
    const retriever_resources = times(count, (n) => ({ content: x(200 + n) }));
    const { data } = await hear(...files, say('Hi'), { ...END, metadata: { retriever_resources } });
    expect(data).toMatchObject({
      citations: times(10, (n) => ({ excerpt: x(200) + (n > 0 ? '…' : '') })),
      files: files.slice(0, 10).map(({ url }) => url),
      notes:
        count > 10
          ? ['citations', 'files'].map((what) => `These are the first 10 of 11 ${what}.`)
          : [],
    });
  });

  it("waits 5 s for a cancelled task's id", async () => {
    async function stopsAfter(silentMs) {
      const { app, ask } = await start();
      const cancel = new AbortController();
      const hungUp = new Promise((resolve) => {
        app.control.script = (send, response) => {
          response.on('close', resolve).flushHeaders();
          cancel.abort();
          setTimeout(() => send(say('Hi')), silentMs);
        };
      });
      await expect(ask('Hi', { signal: cancel.signal })).rejects.toThrow(/abort/i);
      await Promise.all([hungUp, delay(7500)]);
      return app.stopped.length;
    }
    expect(await Promise.all([3500, 6500].map(stopsAfter))).toEqual([1, 0]);
  });
});

describe('the outbound client', () => {
  /** A client with every default, and a server that gets the number in the path. */
  async function start(answer) {
    const server = await localServer(({ url }, response) =>
      answer(Number(url.pathname.slice(1)), response),
    );
    const http = new HttpClient({ env: {} });
    onTestFinished(async () => {
      await http.close();
      await server.close();
    });
    const get = (n) => http.request(`${server.url}/${n}`).catch((error) => error);
    return { get, requests: server.requests };
  }

  it.each([
    ['timeout', 8000, 10_500, (n, response) => setTimeout(() => response.end(), n)],
    ['size', 5_000_000, 5_000_001, (n, response) => response.end(x(n))],
    [
      'redirect',
      10,
      11,
      (n, response) => response.writeHead(n ? 302 : 200, { location: `/${n - 1}` }).end(),
    ],
  ])('%s: %i passes, and %i fails', async (reason, below, above, answer) => {
    const { get } = await start(answer);
    expect(await Promise.all([below, above].map(get))).toMatchObject([{ status: 200 }, { reason }]);
  });

  it.each([
    [2, { status: 200 }],
    [3, { reason: 'status' }],
  ])('after %i passing faults gives %j', async (faults, outcome) => {
    const { get, requests } = await start((n, response) =>
      response.writeHead(requests.length > n ? 200 : 503).end(),
    );
    expect(await get(faults)).toMatchObject(outcome);
  });

  it("keeps 64 KB of an error's body", async () => {
    const { get } = await start((n, response) => response.writeHead(400).end(x(n)));
    for (const size of [64_000, 64_001]) expect((await get(size)).reply.bytes).toHaveLength(64_000);
  });

  it('sends 6 requests to a host, lets 256 wait, and refuses the next', async () => {
    const { get, requests } = await start(() => {});
    const settled = vi.fn();
    times(262, (n) => get(n).then(settled));
    expect(await get(262)).toMatchObject({ reason: 'busy' });
    await expect.poll(() => requests.length, { timeout: 8000 }).toBe(6);
    expect(settled).not.toHaveBeenCalled();
  });
});
