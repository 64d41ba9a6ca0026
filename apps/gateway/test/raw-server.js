// A 2025 server that handles messages as text, so that a test chooses every byte of an answer.
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';

const tool = (name, properties) => ({ name, inputSchema: { type: 'object', properties } });
const TOOLS = [
  ...['say', 'mirror', 'guarded', 'self'].map((name) => tool(name)),
  tool('odd', { region: { type: 'string', 'x-mcp-header': 'not a token' } }),
  { ...tool('weighted'), _meta: { weight: 'ONE' } },
];
const TEMPLATES = ['notes:///{path}', 'notes:///{team}/private'];

/** The text that answers a message, if it needs an answer. */
export function answerTo(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return undefined;
  const reply = (body) => JSON.stringify({ jsonrpc: '2.0', id, ...body }).replace('"ONE"', '1.0');
  const result = (value) => reply({ result: value });
  const text = (value) => result({ content: [{ type: 'text', text: JSON.stringify(value) }] });
  switch (method === 'tools/call' ? params.name : method) {
    case 'initialize':
      return result({ protocolVersion: '2025-11-25', capabilities: { tools: {}, resources: {} } });
    case 'tools/list':
      return result({ tools: TOOLS });
    case 'resources/templates/list':
      return result({ resourceTemplates: TEMPLATES.map((uriTemplate) => ({ uriTemplate })) });
    case 'resources/read':
      return result({ contents: [{ uri: params.uri, text: 'read' }] });
    case 'say': {
      // Each part is a text, or a text and how often to repeat it.
      const parts = params.arguments.parts.map((part) => [part].flat());
      return parts.map(([part, times = 1]) => part.replace('$ID', id).repeat(times)).join('');
    }
    case 'mirror':
      return `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${line},"_meta":{"sent":${line}}}}`;
    case 'guarded': {
      if (existsSync(params.arguments.visited)) return text('welcome');
      const url = 'https://pay.example/?token=one-time';
      const link = { mode: 'url', elicitationId: 'e1', message: 'Pay first.', url };
      return reply({ error: { code: -32042, message: 'No.', data: { elicitations: [link] } } });
    }
    case 'self':
      return text({ pid: process.pid, cwd: process.cwd(), args: process.argv.slice(2) });
    default:
      return reply({ error: { code: -32601, message: 'Method not found' } });
  }
}

if (import.meta.main) {
  console.error('Started with', process.argv.slice(2), process.env);
  createInterface({ input: process.stdin }).on('line', (line) => {
    const answer = answerTo(line);
    if (answer) console.log(answer);
  });
}
