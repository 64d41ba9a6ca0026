// A document search server as they are usually built: SDK 2, and MiniSearch with its defaults.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import MiniSearch from 'minisearch';
import * as z from 'zod';

const folder = process.env.FOLDER;
const index = new MiniSearch({ idField: 'path', fields: ['text'], storeFields: ['text'] });
for (const path of readdirSync(folder, { recursive: true })) {
  if (path.endsWith('.txt')) index.add({ path, text: readFileSync(join(folder, path), 'utf8') });
}

serveStdio(() => {
  const server = new McpServer({ name: 'minisearch', version: '1.0.0' });
  const inputSchema = z.object({ query: z.string(), maxResults: z.number() });
  server.registerTool('search_documents', { inputSchema }, ({ query, maxResults }) => {
    const best = index.search(query).slice(0, maxResults);
    const results = best.map(({ id, text }) => ({ path: id, text: text.slice(0, 1200) }));
    const data = { results, filesSearched: index.documentCount, complete: true };
    return { content: [{ type: 'text', text: JSON.stringify(data) }], structuredContent: data };
  });
  return server;
});
