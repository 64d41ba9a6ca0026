import { adder, peer } from '../harness/adders.ts';
import { cpuPerRequest, onHttp } from '../harness/cpu.ts';
import type { Probe, Row } from '../harness/measure.ts';
import { HTTP } from '../harness/server.ts';

/** CPU time per `tools/list`. The gateway lists its built-in tools too. */
export default async function lists(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const count of [20, 500]) {
    const listing: Probe = async (send) => {
      const { tools = [] } = await send('tools/list');
      if (tools.length < count) throw new Error(`${tools.length} tools are listed, of ${count}.`);
    };
    const cpu = await cpuPerRequest({
      ours: onHttp(adder(HTTP, count), 'modern', listing),
      tmcp: onHttp(peer('tmcp', count), 'modern', listing),
    });
    rows.push({
      measure: `tools/list, 2026-07-28, ${count} tools`,
      unit: 'µs',
      ours: cpu('ours'),
      peer: { name: 'tmcp', value: cpu('tmcp'), atMost: 0.5 },
    });
  }
  return rows;
}
