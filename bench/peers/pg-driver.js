// The limit for a database server: the driver's rows as JSON, with no SDK, transaction or check.
import { createInterface } from 'node:readline';
import pg from 'pg';

const [connectionString, cap] = process.argv.slice(2);
const client = new pg.Client({ connectionString, types: { getTypeParser: () => String } });
await client.connect();

async function read({ sql }) {
  const { rows } = await client.query({ text: `${sql} limit ${cap}`, rowMode: 'array' });
  return { content: [{ type: 'text', text: JSON.stringify(rows) }] };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = method === 'tools/call' ? await read(params.arguments) : {};
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result })}\n`);
}
await client.end();
