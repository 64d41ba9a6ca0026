import { adder, peer } from '../harness/adders.js';
import { type Probe, type Row, httpCpu } from '../harness/measure.js';
import { HTTP } from '../harness/server.js';

/** CPU time per `tools/list`. The gateway lists its built-in tools too. */
export default async function lists(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const count of [20, 500]) {
    const listing: Probe = async (send) => {
      const { tools = [] } = await send('tools/list');
      if (tools.length < count) throw new Error(`${tools.length} tools are listed, of ${count}.`);
    };
    rows.push({
      measure: `tools/list, 2026-07-28, ${count} tools`,
      unit: 'µs',
      ours: await httpCpu(adder(HTTP, count), 'modern', listing),
      peer: {
        name: 'tmcp',
        value: await httpCpu(peer('tmcp', count), 'modern', listing),
        atMost: 0.5,
      },
    });
  }
  return rows;
}
