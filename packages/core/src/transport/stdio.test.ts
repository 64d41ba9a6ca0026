import { PassThrough } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { Kernel } from '../kernel/kernel.js';
import { StdioTransport } from './stdio.js';

it('keeps its queue bounded while a question is open, and still hears the answer', async () => {
  const input = new PassThrough();
  const written: string[] = [];
  const output = { write: (line) => written.push(line) > 0, on() {} };
  const transport = new StdioTransport(new Kernel({ name: 'test', version: '1' }), input, output);
  const heard = (transport.onmessage = vi.fn());
  await transport.start();
  await transport.send({ jsonrpc: '2.0', id: 'question', method: 'roots/list' });
  for (let id = 0; id <= 256; id++) input.write(`{"jsonrpc":"2.0","id":${id},"method":"ping"}\n`);
  input.write('{"jsonrpc":"2.0","id":"question","result":{}}\n');
  await expect.poll(() => heard.mock.lastCall?.[0].id).toBe('question');
  await expect
    .poll(() => written.join('').trim().split('\n').slice(1))
    .toEqual([expect.stringMatching(/"id":256,.*Too many requests/)]);
});
