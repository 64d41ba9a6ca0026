// SDK 2, as its documentation sets it up.
import { McpServer, createMcpHandler } from '@modelcontextprotocol/server';
import { add, port, tools } from './tools.js';

function build() {
  const server = new McpServer({ name: 'sdk2', version: '1.0.0' });
  for (const { name, description, schema } of tools) {
    server.registerTool(name, { description, inputSchema: schema }, add);
  }
  return server;
}

if (port) {
  const { createServer } = await import('node:http');
  const { toNodeHandler } = await import('@modelcontextprotocol/node');
  const handle = toNodeHandler(createMcpHandler(build));
  createServer((request, response) => void handle(request, response)).listen(port, '127.0.0.1');
} else {
  (await import('@modelcontextprotocol/server/stdio')).serveStdio(build);
}
