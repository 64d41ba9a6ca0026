// A stdio upstream with the things that have stalled a gateway: 5,000 tools, a template with three
// variables, and results of any size.
import { createInterface } from 'node:readline';

interface Params {
  name?: string;
  cursor?: string;
  arguments?: { bytes?: number; rows?: number; amount?: string };
}

const PAGE = 500;
const words = (at: number) => Array.from({ length: 20 }, (_, n) => `pre${at.toString(36)}x${n}`);
const tools = [
  'take',
  'text',
  'rows',
  ...Array.from({ length: 5000 }, (_, at) => `tool_${at}`),
].map((name, at) => ({ name, description: words(at).join(' '), inputSchema: { type: 'object' } }));

function call({ name, arguments: { bytes = 2, rows = 0, amount = '1' } = {} }: Params) {
  const row = `{"id":7,"name":"Ada","amount":${amount}}`;
  return name === 'rows'
    ? `{"content":[],"structuredContent":{"rows":[${`${row},`.repeat(rows - 1)}${row}]}}`
    : `{"content":[{"type":"text","text":"${'x'.repeat(bytes)}"}]}`;
}

function resultOf(method: string, params: Params): object | undefined {
  const start = Number(params.cursor ?? 0);
  const nextCursor = start + PAGE < tools.length ? String(start + PAGE) : undefined;
  const uriTemplate = 'repo://{owner}-{name}-{branch}/readme';
  return {
    initialize: {
      protocolVersion: '2025-11-25',
      serverInfo: { name: 'heavy', version: '1' },
      capabilities: { tools: {}, resources: {} },
    },
    'tools/list': { tools: tools.slice(start, start + PAGE), nextCursor },
    'resources/list': { resources: [] },
    'resources/templates/list': { resourceTemplates: [{ name: 'readme', uriTemplate }] },
    ping: {},
  }[method];
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) return;
  const result = method === 'tools/call' ? call(params) : JSON.stringify(resultOf(method, params));
  const answer = result ? `"result":${result}` : '"error":{"code":-32601,"message":"Not found"}';
  process.stdout.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},${answer}}\n`);
});
