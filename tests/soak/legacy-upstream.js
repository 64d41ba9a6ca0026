// An upstream that speaks only the 2025 revisions, with tools like the probe plugin's.
import { setTimeout as delay } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';

const say = (text) => ({ content: [{ type: 'text', text }] });
const server = new McpServer({ name: 'legacy', version: '1.0.0' });
server.registerTool('same', { inputSchema: { mark: z.string() } }, ({ mark }) => say(mark));
server.registerTool('pid', {}, () => say(String(process.pid)));
server.registerTool('wait', { inputSchema: { ms: z.number() } }, ({ ms }, { signal }) =>
  delay(ms, say('waited'), { signal }),
);
await server.connect(new StdioServerTransport());
