// A 2025 server with views. Every copy of it has the same addresses and names, but for `only_NAME`.
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [name, changesFile] = process.argv.slice(2);
const changes = () => (existsSync(changesFile ?? '') ? JSON.parse(readFileSync(changesFile)) : {});
const mimeType = 'text/html;profile=mcp-app';
const tool = (own, _meta) => ({ name: own, inputSchema: { type: 'object' }, _meta });
const TOOLS = [
  tool('show', { ui: { resourceUri: 'ui://app/main' }, 'openai/outputTemplate': 'ui://app/main' }),
  tool('show_unlisted', { 'ui/resourceUri': 'ui://app/unlisted' }),
  tool(`only_${name}`, { ui: { visibility: ['app'] } }),
  tool(`think_${name}`, { ui: { visibility: ['model'] } }),
];
let offered;

const METHODS = {
  initialize({ capabilities }) {
    offered = capabilities.extensions?.['io.modelcontextprotocol/ui'];
    return {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {}, resources: {}, prompts: {} },
    };
  },
  'tools/list': () => ({ tools: offered ? TOOLS : [] }),
  'tools/call': (params) => ({
    content: [
      { type: 'text', text: `${params.name} of ${name}` },
      { type: 'resource_link', name: 'more', uri: 'ui://app/linked' },
    ],
  }),
  'prompts/list': () => ({ prompts: [{ name: 'ask', description: changes().prompt }] }),
  'resources/list': () => ({ resources: [{ uri: 'ui://app/main', name: 'main', mimeType }] }),
  'resources/read'({ uri }) {
    const { html = '', permissions } = uri === 'ui://app/main' ? changes() : {};
    const text = `<p>${uri} of ${name}</p>${html}`;
    return { contents: [{ uri, mimeType, text, _meta: { ui: { permissions } } }] };
  },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = METHODS[method]?.(params);
  const body = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...body }));
});
