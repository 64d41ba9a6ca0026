import { serve } from '@hono/node-server';
import { InMemorySessionAdapter, McpServer, StreamableHttpTransport } from 'mcp-lite';
import * as z from 'zod';
import { add, port, tools } from './tools.js';

const schemaAdapter = (schema) => z.toJSONSchema(schema);
const server = new McpServer({ name: 'mcp-lite', version: '1.0.0', schemaAdapter });
for (const { name, description, schema } of tools) {
  server.tool(name, { description, inputSchema: schema, handler: add });
}
const sessionAdapter = new InMemorySessionAdapter({ maxEventBufferSize: 16 });
serve({
  port,
  hostname: '127.0.0.1',
  fetch: new StreamableHttpTransport({ sessionAdapter }).bind(server),
});
