// A calculator server as they are usually built: SDK 2, and mathjs in the server's own process.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { all, create } from 'mathjs';
import * as z from 'zod';

const math = create(all, { number: 'BigNumber', precision: 64 });

serveStdio(() => {
  const server = new McpServer({ name: 'mathjs', version: '1.0.0' });
  const inputSchema = z.object({ expression: z.string() });
  server.registerTool('calculate', { inputSchema }, ({ expression }) => ({
    content: [{ type: 'text', text: math.format(math.evaluate(expression), 20) }],
  }));
  return server;
});
