import { createMCPClient } from '@ai-sdk/mcp';
import { Experimental_StdioMCPTransport } from '@ai-sdk/mcp/mcp-stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { inRepository, launchHttp } from '../scripts/launch.ts';
import { CLI, cleanEnv, connectClient, textOf } from './support/gateway.ts';

const STDIO = { command: process.execPath, args: [CLI], env: cleanEnv(), stderr: 'ignore' };
const ECHO = { name: 'echo', arguments: { message: 'héllo 北京' } };

let gateway;
beforeAll(async () => void (gateway = await launchHttp(['--sse'])));
afterAll(() => gateway.stop());

async function sdk1(transport) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

it.each([
  ['SDK 1.x over stdio', () => sdk1(new StdioClientTransport(STDIO))],
  ['SDK 1.x over HTTP', () => sdk1(new StreamableHTTPClientTransport(new URL(gateway.url)))],
  ['SDK 1.x over HTTP+SSE', () => sdk1(new SSEClientTransport(new URL('/sse', gateway.url)))],
  ['SDK 2.x over stdio', () => connectClient({})],
  ['SDK 2.x over HTTP', () => connectClient(gateway.url)],
  ['SDK 2.x in a session', () => connectClient(gateway.url, { era: 'legacy' })],
  [
    "SDK 2.x on a plugin's own bin",
    () => connectClient({ bin: inRepository('packages/tool-system/dist/cli.js') }),
  ],
])('%s lists and calls tools', async (_, connect) => {
  const client = await connect();
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('get_time');
  expect(textOf(await client.callTool(ECHO))).toContain('héllo 北京');
});

it.each([
  ['stdio', () => new Experimental_StdioMCPTransport(STDIO)],
  ['HTTP', () => ({ type: 'http', url: gateway.url })],
])('@ai-sdk/mcp over %s lists and calls tools', async (_, transport) => {
  const client = await createMCPClient({ transport: transport() });
  onTestFinished(() => client.close());
  const { calculate } = await client.tools();
  const result = await calculate.execute({ expression: '2^70' }, { toolCallId: '1', messages: [] });
  expect(textOf(result)).toContain('1180591620717411303424');
});
