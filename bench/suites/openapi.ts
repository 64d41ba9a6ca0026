import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startShop } from '../../packages/tool-openapi/test/shop.ts';
import { configFlags } from '../harness/adders.ts';
import { cpuPerRequest, onHttp, onStdio } from '../harness/cpu.ts';
import { type Probe, type Row, startUps } from '../harness/measure.ts';
import { HTTP, gateway, inPeers } from '../harness/server.ts';

const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object) => ({ content: { 'application/json': { schema } } });

/** A spec of about 3 kB an operation: a GET and a PUT for each kind of record. */
function specOf(operations: number) {
  const kinds = Array.from({ length: operations / 2 }, (_, at) => `order${at || ''}`);
  const description = 'What this field holds, and when the API fills it in. '.repeat(3);
  const fields = Array.from({ length: 20 }, (_, at) => [
    `field_${at}`,
    { type: 'string', description },
  ]);
  const properties = {
    id: { type: 'integer' },
    status: { type: 'string' },
    ...Object.fromEntries(fields),
  };
  const itemOf = (kind: string) => {
    const responses = { 200: { description, ...json(ref(kind)) } };
    return {
      parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
      get: { operationId: `get_${kind}`, summary: `Get one ${kind}`, description, responses },
      put: { operationId: `put_${kind}`, description, requestBody: json(ref(kind)), responses },
    };
  };
  return JSON.stringify({
    openapi: '3.0.3',
    info: { title: 'Shop', version: '1' },
    paths: Object.fromEntries(kinds.map((kind) => [`/${kind}/{id}`, itemOf(kind)])),
    components: {
      schemas: Object.fromEntries(kinds.map((kind) => [kind, { type: 'object', properties }])),
    },
  });
}

/** The gateway and fastmcp, each serving the same spec. */
function programs(operations: number, url: string) {
  const headers = { authorization: 'Bearer bench-token' };
  const shop = { spec: 'shop.json', url, headers, write: true };
  const flags = configFlags({ plugins: { openapi: { apis: { shop } } } });
  const spec = join(dirname(flags[1] ?? ''), 'shop.json');
  writeFileSync(spec, specOf(operations));
  const env = { SPEC: spec, API: url, OPERATIONS: String(operations) };
  return { flags, fastmcp: { args: [inPeers('fastmcp-openapi.js')], env } };
}

const getting =
  (name: string): Probe =>
  async (send) => {
    const id = Math.floor(Math.random() * 1e6);
    const text = (await send('tools/call', { name, arguments: { id } })).content?.[0]?.text;
    if (JSON.parse(text ?? '{}').id !== id) throw new Error(`Order ${id} came as ${text}.`);
  };

const beside = (measure: string, unit: string, ours: number, value: number): Row => ({
  measure,
  unit,
  ours,
  peer: { name: 'fastmcp', value, atMost: 0.5 },
});

/** An imported API beside fastmcp's import: start-up, and the CPU of a call. The API is local. */
export default async function openapi(): Promise<Row[]> {
  const shop = await startShop();
  try {
    const rows: Row[] = [];
    for (const operations of [20, 300]) {
      const { flags, fastmcp } = programs(operations, shop.url);
      const start = await startUps({ ours: gateway(flags), fastmcp });
      const measure = `Start to the first list, ${operations} operations`;
      rows.push(beside(measure, 'ms', start('ours', 'ms'), start('fastmcp', 'ms')));
    }
    const { flags, fastmcp } = programs(300, shop.url);
    for (const [name, load, more] of [
      ['stdio', onStdio, []],
      ['HTTP', onHttp, HTTP],
    ] as const) {
      const cpu = await cpuPerRequest({
        ours: load(gateway([...flags, ...more]), 'legacy', getting('shop_get_order')),
        fastmcp: load(fastmcp, 'legacy', getting('get_order')),
      });
      rows.push(beside(`CPU for a call, ${name}`, 'µs', cpu('ours'), cpu('fastmcp')));
    }
    return rows;
  } finally {
    await shop.close();
  }
}
