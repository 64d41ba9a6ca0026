import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { connectClient, serveGateway, textOf, withConfig } from './gateway.ts';

/** The path of a server in apps/gateway/test. */
export const testServer = (name) => inRepository(`apps/gateway/test/${name}`);

/** The `mcpServers` entry of the hand-written server. */
export const plain = (env = {}, more = {}) => ({
  command: process.execPath,
  args: [testServer('plain-server.js')],
  env,
  ...more,
});

/** The events of one kind that the hand-written server has noted. */
export const journal = (path, kind) =>
  (existsSync(path) ? readFileSync(path, 'utf8') : '')
    .split('\n')
    .filter((line) => line.startsWith(kind));

/** Calls a tool, and returns its result with `text`. */
export async function call(client, name, args = {}, options = {}) {
  const result = await client.callTool({ name, arguments: args }, options);
  return { ...result, text: textOf(result) };
}

/** The names of a client's tools. */
export const toolNames = async (client) => (await client.listTools()).tools.map(({ name }) => name);

/** Waits until these tools are listed: a loaded machine can miss the gateway's bound for a start. */
export const listed = (client, ...names) =>
  expect.poll(() => toolNames(client)).toEqual(expect.arrayContaining(names));

/** A gateway with only these upstreams, and a client of it, until the test ends. */
export async function front(mcpServers, { config = {}, env, ...options } = {}) {
  const flags = [
    ...(await withConfig({ mcpServers, ...config })),
    '--plugins',
    Object.keys(mcpServers).join(),
  ];
  const gateway = await serveGateway(flags, { env });
  return {
    ...gateway,
    log: () => gateway.log(),
    flags,
    client: await connectClient(gateway.url, options),
  };
}

/** Whether a process is running. One that is dead but not yet reaped is not. */
export function alive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** The `mcpServers` entry of the server whose answers a test writes itself. */
export const raw = (args = [], more = {}) => ({
  command: process.execPath,
  args: [testServer('raw-server.js'), ...args],
  ...more,
});

/** The capabilities of a client with MCP Apps. */
export const SHOWS_VIEWS = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};
