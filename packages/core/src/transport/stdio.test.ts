import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, it, onTestFinished } from 'vitest';
import { ANONYMOUS, Kernel } from '../kernel/kernel.ts';
import { loadPlugin } from '../kernel/plugins.ts';
import { listRoots } from '../plugin/questions.ts';
import { Binding } from '../protocol/binding.ts';
import { StdioTransport } from './stdio.ts';

async function open({ reading = true, limits = {} } = {}) {
  const input = new PassThrough();
  let written = '';
  const output = Object.assign(new EventEmitter(), {
    write: (text) => ((written += text), reading),
  });
  const kernel = new Kernel({ name: 'test', version: '1', limits });
  const held = [];
  const register = (deck) => {
    deck.addTool({ name: 'ask', execute: (_, call) => call.ask({ roots: listRoots() }) });
    deck.addTool({
      name: 'hold',
      execute: (_, call) => new Promise((finish) => held.push({ call, finish })),
    });
  };
  await loadPlugin(kernel, { plugin: { name: 'sample', register } });
  await new Promise(setImmediate);
  const transport = new StdioTransport(new Binding(kernel), ANONYMOUS, input, output);
  onTestFinished(() => transport.close());
  const send = (message) => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const call = (id, name) =>
    send({ id, method: 'tools/call', params: { name, _meta: { progressToken: id } } });
  const heard = () => JSON.parse(`[${written.trim().replaceAll('\n', ',')}]`);
  return { output, held, send, call, heard };
}

it('keeps its queue bounded while a question is open, and still hears the answer', async () => {
  const { send, call, heard } = await open();
  const clientInfo = { name: 'test', version: '1' };
  const params = { protocolVersion: '2025-11-25', capabilities: { roots: {} }, clientInfo };
  send({ id: 'hello', method: 'initialize', params });
  await expect.poll(heard).toHaveLength(1);
  call('asking', 'ask');
  await expect.poll(() => heard()[1]?.method).toBe('roots/list');
  for (let id = 1; id <= 256; id++) call(id, 'hold');
  send({ id: heard()[1].id, result: { roots: [] } });
  await expect
    .poll(() => heard().slice(2))
    .toMatchObject([
      { id: 256, error: { message: expect.stringContaining('Too many requests') } },
      { id: 'asking', result: { structuredContent: { roots: { roots: [] } } } },
    ]);
});

it('lets a ping pass the requests that wait, and never starts one that is cancelled', async () => {
  const { held, send, call, heard } = await open();
  for (let id = 0; id < 130; id++) call(id, 'hold');
  send({ method: 'notifications/cancelled', params: { requestId: 128 } });
  send({ id: 'ping', method: 'ping' });
  await expect.poll(heard).toMatchObject([{ id: 'ping' }]);
  expect(held).toHaveLength(128);
  held[0].finish('done');
  await expect.poll(() => held).toHaveLength(129);
  held[128].finish('done');
  await expect.poll(heard).toMatchObject([{ id: 'ping' }, { id: 0 }, { id: 129 }]);
});

it('keeps only so many notifications for a client that does not read', async () => {
  const { output, held, call, heard } = await open({
    reading: false,
    limits: { resultBytes: 150 },
  });
  call(1, 'hold');
  await expect.poll(() => held).toHaveLength(1);
  for (let done = 1; done <= 5; done++) {
    if (done === 5) output.emit('drain');
    held[0].call.progress(done);
    await new Promise(setImmediate);
  }
  expect(heard().map(({ params }) => params.progress)).toEqual([1, 2, 5]);
});

it('answers with an error once too much is unread', async () => {
  const { held, call, heard } = await open({ reading: false, limits: { unreadBytes: 1000 } });
  for (const id of [1, 2]) call(id, 'hold');
  await expect.poll(() => held).toHaveLength(2);
  for (const { finish } of held) finish('x'.repeat(100_000));
  await expect.poll(heard).toMatchObject([
    { id: 1, result: {} },
    { id: 2, error: { message: expect.stringContaining('limits.unreadBytes') } },
  ]);
});
