import { createInterface } from 'node:readline';
import { Pool } from 'undici';
import type { Server } from './server.ts';

/** The parts of a result that benchmarks check. */
export interface Answer {
  content?: { type: string; text?: string }[];
  structuredContent?: unknown;
  tools?: unknown[];
  isError?: boolean;
}

/** Sends one request, and returns its result. It throws on any kind of error. */
export type Send = (method: string, params?: Record<string, unknown>) => Promise<Answer>;

/** `modern` is 2026-07-28, and `legacy` a 2025 session. */
export type Era = 'modern' | 'legacy';

interface Response {
  id?: number;
  result?: Answer;
}

const CLIENT = { name: 'bench', version: '1.0.0' };
const INITIALIZE = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: CLIENT };
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': CLIENT,
  'io.modelcontextprotocol/clientCapabilities': {},
};

let lastId = 0;

function encode(era: Era, method: string, params: { _meta?: object } = {}) {
  const id = ++lastId;
  const all = era === 'modern' ? { ...params, _meta: { ...ENVELOPE, ...params._meta } } : params;
  return { id, text: JSON.stringify({ jsonrpc: '2.0', id, method, params: all }) };
}

function resultOf(response: Response) {
  if (response.result && !response.result.isError) return response.result;
  throw new Error(`A wrong answer: ${JSON.stringify(response).slice(0, 500)}`);
}

// These clients are bare on purpose: the SDK's would take the CPU that the server needs.

/** A client on a server's stdin and stdout. */
export async function stdioClient({ child }: Server, era: Era = 'legacy'): Promise<Send> {
  const waiting = new Map<unknown, (response: Response) => void>();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const response: Response = JSON.parse(line);
    waiting.get(response.id)?.(response);
    waiting.delete(response.id);
  });
  const send: Send = async (method, params) => {
    const { id, text } = encode(era, method, params);
    child.stdin.write(`${text}\n`);
    return resultOf(await new Promise((resolve) => waiting.set(id, resolve)));
  };
  if (era === 'legacy') {
    await send('initialize', INITIALIZE);
    child.stdin.write(`${INITIALIZED}\n`);
  }
  return send;
}

/** Keep-alive connections to a server on loopback. */
export const poolTo = (port: number, connections = 32) =>
  new Pool(`http://127.0.0.1:${port}`, { connections });

/** A client of `/mcp`. In the legacy era it opens a session. */
export async function httpClient(
  pool: Pool,
  era: Era,
  more: Record<string, string> = {},
): Promise<Send> {
  const shared: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': era === 'modern' ? '2026-07-28' : INITIALIZE.protocolVersion,
    ...more,
  };
  const post = (body: string, headers = shared) =>
    pool.request({ path: '/mcp', method: 'POST', headers, body });
  const send: Send = async (method, params) => {
    const named = typeof params?.name === 'string' && { 'mcp-name': params.name };
    const headers = era === 'modern' ? { ...shared, 'mcp-method': method, ...named } : shared;
    const response = await post(encode(era, method, params).text, headers);
    const session = response.headers['mcp-session-id'];
    if (era === 'legacy' && typeof session === 'string') shared['mcp-session-id'] = session;
    const text = await response.body.text();
    const json = text.startsWith('{') ? text : text.slice(text.lastIndexOf('data: {') + 6);
    return resultOf(JSON.parse(json));
  };
  if (era === 'legacy') {
    await send('initialize', INITIALIZE);
    await (await post(INITIALIZED)).body.dump();
  }
  return send;
}
