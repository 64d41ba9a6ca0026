// SDK 1.x with a server per session, and JSON answers.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { add, port, tools } from './tools.js';

const sessions = new Map();

async function open() {
  const server = new McpServer({ name: 'sdk1', version: '1.0.0' });
  for (const { name, description, schema } of tools) {
    server.registerTool(name, { description, inputSchema: schema }, add);
  }
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    enableJsonResponse: true,
    onsessioninitialized: (id) => void sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

async function handle(request, response) {
  const transport = sessions.get(request.headers['mcp-session-id']) ?? (await open());
  await transport.handleRequest(request, response, await json(request));
}

createServer((request, response) => void handle(request, response)).listen(port, '127.0.0.1');
