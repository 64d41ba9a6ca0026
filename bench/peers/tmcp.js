import { ZodJsonSchemaAdapter } from '@tmcp/adapter-zod';
import { McpServer } from 'tmcp';
import { add, port, tools } from './tools.js';

const server = new McpServer(
  { name: 'tmcp', version: '1.0.0', description: 'Adds numbers.' },
  { adapter: new ZodJsonSchemaAdapter(), capabilities: { tools: {} } },
);
for (const tool of tools) server.tool(tool, add);

if (port) {
  const { serve } = await import('@hono/node-server');
  const { HttpTransport } = await import('@tmcp/transport-http');
  const transport = new HttpTransport(server, { path: '/mcp' });
  serve({ port, hostname: '127.0.0.1', fetch: (request) => transport.respond(request) });
} else {
  const { StdioTransport } = await import('@tmcp/transport-stdio');
  new StdioTransport(server).listen();
}
