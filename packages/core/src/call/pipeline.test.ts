import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { ERAS, aborted, deckOf, toolOf } from '../../test/deck.ts';
import { ToolError, image, structured, text } from '../index.ts';
import { ANONYMOUS, Kernel } from '../kernel/kernel.ts';
import { loadPlugin } from '../kernel/plugins.ts';
import { contextOf } from '../protocol/request-context.ts';
import { connect } from '../testing/index.ts';
import { invoke } from './pipeline.ts';

describe.each(ERAS)('a %s client', (era) => {
  it.each([
    ['text', 'hi', { content: [{ type: 'text', text: 'hi' }] }],
    ['a number', 3, { content: [{ type: 'text', text: '3' }] }],
    ['an object', { a: 1 }, { text: '{"a":1}', data: { a: 1 } }],
    [
      'data that looks like content',
      { type: 'text', text: 'x' },
      { data: { type: 'text', text: 'x' } },
    ],
    ['a page of rows', { content: [{ id: 1 }] }, { data: { content: [{ id: 1 }] } }],
    ['text and data', structured('one', { n: 1 }), { text: 'one', data: { n: 1 } }],
    [
      'blocks',
      [text('a'), image(Buffer.from('abc'), 'image/png')],
      { content: [{ text: 'a' }, { data: 'YWJj' }] },
    ],
    [
      'a whole result',
      { content: [{ type: 'text', text: 'no' }], isError: true },
      { isError: true },
    ],
  ])('gets %s', async (_, answer, result) => {
    expect(await (await toolOf({ execute: () => answer }, { era })).call('tool')).toMatchObject(
      result,
    );
  });

  it('gets progress in growing steps', async () => {
    const onprogress = vi.fn();
    const execute = async (_, { progress }) => {
      for (const done of [1, 1, 2]) progress(done, 2, 'working');
      await expect.poll(() => onprogress.mock.calls).toHaveLength(2);
      return 'done';
    };
    await (await toolOf({ execute }, { era })).call('tool', {}, { onprogress });
    expect(onprogress.mock.calls.map(([step]) => step.progress)).toEqual([1, 2]);
  });

  it('stops the work by cancelling', async () => {
    const cancel = new AbortController();
    let stopped = Promise.resolve(new Error('Never started.'));
    const execute = (_, { signal }) => {
      stopped = aborted(signal);
      cancel.abort();
      return stopped;
    };
    const deck = await toolOf({ execute }, { era });
    // After a first request, a modern call takes the direct route.
    await deck.client.listTools();
    await expect(deck.call('tool', {}, { signal: cancel.signal })).rejects.toThrow(/abort/i);
    expect((await stopped).message).toBe('The call was cancelled.');
  });
});

describe('what a call says on its way', () => {
  async function heardFrom(execute) {
    const kernel = new Kernel({ name: 'test', version: '1' });
    kernel.secrets.add('s3cr3t-key');
    const register = (deck) => deck.addTool({ name: 'tool', execute });
    await loadPlugin(kernel, { plugin: { name: 'sample', register } });
    const heard = [];
    const mcpReq = {
      notify: async ({ params }) => heard.push({ ...params, progressToken: undefined }),
      log: async (level, data) => heard.push([level, data]),
    };
    const peer = { caller: ANONYMOUS, revision: '2025-11-25', progressToken: 1, onCancel() {} };
    const context = contextOf(kernel, peer, { mcpReq });
    const result = await invoke(kernel, { kind: 'tool', target: 'tool', args: {} }, context);
    expect(result).toEqual({ content: [] });
    return heard;
  }

  it('is valid, and holds no secret or stack', async () => {
    const cycle = {};
    cycle.self = cycle;
    const heard = await heardFrom((_, { progress, log }) => {
      progress(1, NaN, 'Trying s3cr3t-key');
      log('error', { cause: new Error('No s3cr3t-key') });
      log('info', cycle);
    });
    expect(heard).toEqual([
      { progress: 1, message: 'Trying [hidden]' },
      ['error', { cause: 'No [hidden]' }],
      ['info', 'The data of this message is not JSON.'],
    ]);
  });

  it('is held to 1,000 a second of each kind', async () => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => now.mockRestore());
    const heard = await heardFrom((_, { progress, log }) => {
      for (let row = 1; row <= 5000; row++) {
        progress(row);
        log('debug', row);
      }
      log('error', 'Still heard.');
      now.mockReturnValue(1000);
      progress(5001);
    });
    expect(heard.slice(1998)).toEqual([
      { progress: 1000 },
      ['debug', 1000],
      ['debug', 'More messages are left out for now.'],
      ['error', 'Still heard.'],
      { progress: 5001 },
    ]);
  });
});

it('bounds the data of a result as it does the content', async () => {
  const execute = () => structured('short', { long: 'x'.repeat(101) });
  const deck = await toolOf({ execute }, { limits: { resultBytes: 100 } });
  expect((await deck.call('tool')).text).toContain('limits.resultBytes');
});

it('answers when middleware adds what JSON cannot hold', async () => {
  const deck = await deckOf((plugin) => {
    plugin.use(async (_, next) => ({ ...(await next()), _meta: { ns: process.hrtime.bigint() } }));
    plugin.addTool({ name: 'tool', execute: () => 'ran' });
  });
  expect((await deck.call('tool')).isError).toBe(true);
  expect(deck.logs.join()).toContain('holds a bigint');
});

it.each([
  ['read', 'Ask for less at once.'],
  ['write', 'It may have taken effect: check before you repeat it.'],
])('answers a %s at the deadline, and aborts the work', async (effect, advice) => {
  let signal;
  const execute = (_, call) => new Promise(() => (signal = call.signal));
  const result = await (await toolOf({ execute, effect, timeoutMs: 20 })).call('tool');
  expect(result).toMatchObject({
    isError: true,
    text: `Stopped at the time limit of 0.02 s. ${advice}`,
  });
  expect(signal.aborted).toBe(true);
});

it('never lets a tool compute on a number that was rounded', async () => {
  const parameters = z.object({ n: z.number() });
  const execute = ({ n }) => JSON.stringify(n);
  const [plain, exact] = [
    await toolOf({ parameters, execute }),
    await toolOf({ parameters, execute, exactNumbers: true }),
  ];
  const told = async ({ call }, n) => (await call('tool', { n: JSON.rawJSON(n) })).text;
  expect(await told(plain, '1.10')).toBe('1.1');
  for (const n of ['9007199254740993', '0.1234567890123456789012']) {
    expect(await told(plain, n)).toContain(`${n} has more digits`);
    expect(await told(exact, n)).toBe(n);
  }
});

it('runs a call once, although middleware calls next() twice', async () => {
  let runs = 0;
  const register = (deck) => {
    deck.use(async (_, next) => (await next(), next()));
    deck.addTool({ name: 'tool', execute: () => ++runs });
  };
  const deck = await connect({ name: 'sample', register });
  expect([(await deck.call('tool')).isError, runs]).toEqual([true, 1]);
  expect(deck.logs.join()).toContain('next() twice');
  await deck.close();
});

it.each([
  ['NaN', { value: NaN }],
  ['a bigint', structured('x', { value: 1n })],
  ['a Map', { value: new Map([[1, 2]]) }],
  ['a broken block', { content: [{ type: 'image' }] }],
])('sends an error in place of %s', async (_, answer) => {
  expect((await (await toolOf({ execute: () => answer })).call('tool')).isError).toBe(true);
});

it('never sends an answer that breaks the output schema', async () => {
  const deck = await toolOf({ output: z.object({ n: z.number() }), execute: () => ({ n: 'one' }) });
  expect(await deck.call('tool')).toMatchObject({ isError: true, data: undefined });
  expect(deck.logs.join()).toContain('breaks the output schema');
});

it('shows only an id for an unexpected error, and logs it without secrets', async () => {
  const deck = await deckOf((plugin) => {
    plugin.secret('s3cr3t-key');
    const fail = (Kind) => () =>
      Promise.reject(new Kind('postgres://me:hunter2@db refused s3cr3t-key'));
    plugin.addTool({ name: 'bug', execute: fail(Error) });
    plugin.addTool({ name: 'known', execute: fail(ToolError) });
  });
  const { text: said } = await deck.call('bug');
  expect(said).not.toContain('refused');
  expect(JSON.parse(deck.logs[0])).toMatchObject({
    id: /id (\w+)/.exec(said)[1],
    plugin: 'sample',
  });
  expect(deck.logs[0]).toContain('postgres://me:[hidden]@db refused [hidden]');
  expect((await deck.call('known')).text).toBe('postgres://me:[hidden]@db refused [hidden]');
});

it('runs middleware in order around tools, resources and prompts, and records each outcome', async () => {
  const seen = [];
  const outcomes = [];
  const deck = await deckOf((plugin) => {
    plugin.onCall(({ outcome }) => outcomes.push(outcome));
    plugin.use(({ entry }, next) => (seen.push(entry.kind), next()));
    plugin.use(({ args }, next) =>
      args.block ? Promise.reject(new ToolError('Blocked.')) : next(),
    );
    plugin.addTool({ name: 'tool', execute: () => 'ran' });
    plugin.addResource({ name: 'file', uri: 'a://file', load: () => 'read' });
    plugin.addPrompt({ name: 'prompt', render: () => 'said' });
  });
  expect((await deck.call('tool', { block: true })).text).toBe('Blocked.');
  await deck.client.readResource({ uri: 'a://file' });
  await deck.client.getPrompt({ name: 'prompt' });
  await expect(deck.call('tol')).rejects.toThrow('Unknown tool "tol". Did you mean "tool"?');
  expect(seen).toEqual(['tool', 'resource', 'prompt']);
  expect(outcomes).toEqual(['refused', 'ok', 'ok', 'unknown']);
});

it('treats what a caller may not see as absent', async () => {
  const deck = await deckOf((plugin) => {
    plugin.addTool({ name: 'drop_all', execute: () => 'gone' });
    plugin.addTool({ name: 'look', effect: 'read', execute: () => 'seen' });
  });
  const reader = await deck.as({ id: 'reader', sees: ({ effect }) => effect === 'read' });
  expect((await reader.client.listTools()).tools.map(({ name }) => name)).toEqual(['look']);
  await expect(reader.call('drop_all')).rejects.toThrow(/Unknown tool "drop_all"\.$/);
  await expect(reader.call('drop_al')).rejects.toThrow(/Unknown tool "drop_al"\.$/);
});

it('keeps a handle for its caller alone', async () => {
  const deck = await deckOf((plugin) => {
    const pages = plugin.handles();
    const parameters = z.object({ handle: z.string() });
    plugin.addTool({ name: 'put', execute: (_, call) => pages.put(call, 'mine', 4) });
    plugin.addTool({
      name: 'get',
      parameters,
      execute: ({ handle }, call) => pages.get(call, handle) ?? 'none',
    });
  });
  const { text: handle } = await deck.call('put');
  expect((await deck.call('get', { handle })).text).toBe('mine');
  expect((await (await deck.as('other')).call('get', { handle })).text).toBe('none');
});
