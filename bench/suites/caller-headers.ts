import { hash } from 'node:crypto';
import { adder, configFlags } from '../harness/adders.ts';
import { httpClient, poolTo } from '../harness/clients.ts';
import { type Load, cpuPerRequest } from '../harness/cpu.ts';
import { type Row, adding } from '../harness/measure.ts';
import { HTTP, gateway, startHttp } from '../harness/server.ts';

const KEY = `pdk_${'x'.repeat(43)}`;
const keys = { ada: { sha256: hash('sha256', KEY), profile: 'user', vars: { TEAM: 'red' } } };

const fronting =
  (url: string, headers: object): Load =>
  async () => {
    const mcpServers = { up: { url, headers, prefix: '' } };
    const flags = configFlags({ mcpServers, auth: { keys }, profiles: { user: {} } });
    const server = await startHttp(gateway([...HTTP, ...flags]));
    const pool = poolTo(server.port);
    const send = await httpClient(pool, 'modern', { authorization: `Bearer ${KEY}` });
    return { server, probe: adding(), send, close: () => pool.destroy() };
  };

/** What a caller's own headers add to the gateway's CPU time for a call to an HTTP server. */
export default async function callerHeaders(): Promise<Row[]> {
  const upstream = await startHttp(adder(HTTP, 20, {}));
  try {
    const url = `http://127.0.0.1:${upstream.port}/mcp`;
    const cpu = await cpuPerRequest({
      own: fronting(url, { 'X-User': '${caller.id}', 'X-Team': '${caller.vars.TEAM}' }),
      fixed: fronting(url, { 'X-User': 'key:ada', 'X-Team': 'red' }),
    });
    const peer = { name: 'fixed headers', value: cpu('fixed'), atMost: 1.15 };
    return [{ measure: 'Proxied call with caller headers', unit: 'µs', ours: cpu('own'), peer }];
  } finally {
    await upstream.stop();
  }
}
