import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { Kernel } from '../kernel/kernel.ts';
import { StdioTransport } from './stdio.ts';

async function open({ reading = true, limits = {} } = {}) {
  const input = new PassThrough();
  let written = '';
  const output = Object.assign(new EventEmitter(), {
    write: (text) => ((written += text), reading),
  });
  const kernel = new Kernel({ name: 'test', version: '1', limits });
  const transport = new StdioTransport(kernel, input, output);
  const heard = (transport.onmessage = vi.fn());
  await transport.start();
  const send = (message) => input.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  return { transport, output, heard, send, lines: () => written.trim().split('\n') };
}

it('keeps its queue bounded while a question is open, and still hears the answer', async () => {
  const { transport, heard, send, lines } = await open();
  await transport.send({ jsonrpc: '2.0', id: 'question', method: 'roots/list' });
  for (let id = 0; id <= 256; id++) send({ id, method: 'tools/list' });
  send({ id: 'question', result: {} });
  await expect.poll(() => heard.mock.lastCall?.[0].id).toBe('question');
  await expect
    .poll(() => lines().slice(1))
    .toEqual([expect.stringMatching(/"id":256,.*Too many requests/)]);
});

it('lets a ping pass the requests that wait', async () => {
  const { heard, send } = await open();
  for (let id = 0; id < 200; id++) send({ id, method: 'tools/list' });
  send({ id: 'ping', method: 'ping' });
  await expect.poll(() => heard.mock.lastCall?.[0].id).toBe('ping');
  expect(heard).toHaveBeenCalledTimes(129);
});

it('keeps only so many notifications for a client that does not read', async () => {
  const { transport, output, lines } = await open({ reading: false, limits: { resultBytes: 70 } });
  for (const method of 'abcdef') {
    if (method === 'f') output.emit('drain');
    await transport.send({ jsonrpc: '2.0', method });
    await new Promise(setImmediate);
  }
  expect(lines().map((line) => JSON.parse(line).method)).toEqual(['a', 'b', 'c', 'f']);
});
