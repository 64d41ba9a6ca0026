import { once } from 'node:events';
import { request } from 'node:http';
import { Client, SSEClientTransport } from '@modelcontextprotocol/client';
import { expect, it, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { createServer, elicit } from '../../index.ts';

async function start(limits) {
  const server = createServer({ name: 'test', version: '1', limits });
  const sure = elicit('Sure?', z.object({}));
  server.addTool({ name: 'ask', execute: async (_, call) => (await call.ask({ sure })).sure });
  server.addTool({ name: 'hang', execute: (_, call) => new Promise(() => call.progress(1)) });
  const serving = await server.start({ sse: true, port: 0 });
  onTestFinished(() => serving.close());
  return serving;
}

async function overSse({ url }, answer) {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { elicitation: {} } });
  client.setRequestHandler('elicitation/create', answer);
  onTestFinished(() => client.close());
  await client.connect(new SSEClientTransport(new URL('/sse', url)));
  return client;
}

// Longer than a shutdown takes when it waits for nothing.
const aWhile = (serving) =>
  Promise.race([serving.close(), new Promise((resolve) => setTimeout(resolve, 150))]);

it('waits for a question that is open over HTTP+SSE', async () => {
  const serving = await start();
  const client = await overSse(serving, () => aWhile(serving).then(() => ({ action: 'decline' })));
  expect((await client.callTool({ name: 'ask' })).structuredContent).toEqual({ action: 'decline' });
});

it('tells the calls that outlast it why they ended', async () => {
  const serving = await start({ shutdownSeconds: 0.01 });
  const client = await overSse(serving, () => new Promise(() => void serving.close()));
  const onprogress = vi.fn();
  const hanging = client.callTool({ name: 'hang' }, { onprogress });
  await expect.poll(() => onprogress).toHaveBeenCalled();
  await expect(client.callTool({ name: 'ask' })).rejects.toThrow('The server shut down');
  expect((await hanging).content[0].text).toContain('The server shut down');
});

it('answers a request whose body is still on its way', async () => {
  const serving = await start();
  const headers = { 'content-type': 'application/json', expect: '100-continue' };
  const posting = request(serving.url, { method: 'POST', headers });
  const answered = once(posting, 'response');
  await once(posting, 'continue');
  await aWhile(serving);
  posting.end('{"jsonrpc":"2.0","id":1,"method":"ping"}');
  expect((await answered)[0].statusCode).toBe(503);
});
