import { adder, peer } from '../harness/adders.ts';
import { httpClient, poolTo } from '../harness/clients.ts';
import { type Row, startUps } from '../harness/measure.ts';
import { HTTP, type Program, gateway, startHttp } from '../harness/server.ts';

const SESSIONS = 5000;

async function kilobytesPerSession(program: Program) {
  const server = await startHttp(program);
  const pool = poolTo(server.port, 8);
  const open = (count: number) =>
    Promise.all(Array.from({ length: count }, () => httpClient(pool, 'legacy')));
  try {
    await open(100);
    const before = await server.usage(true);
    await open(SESSIONS);
    return ((await server.usage(true)).heap - before.heap) / SESSIONS / 1024;
  } finally {
    await pool.destroy();
    await server.stop();
  }
}

/** Start-up over stdio, and the memory that sessions hold. */
export default async function footprint(): Promise<Row[]> {
  const of = await startUps({ ours: gateway(), 'SDK 2': peer('sdk2'), tmcp: peer('tmcp') });
  const row = (measure: string, key: 'ms' | 'mb', name: 'SDK 2' | 'tmcp', atMost?: number) => ({
    measure,
    unit: key === 'ms' ? 'ms' : 'MB',
    ours: of('ours', key),
    peer: { name, value: of(name, key), atMost },
  });
  return [
    row('Start-up with every built-in', 'ms', 'SDK 2', 1),
    row('Start-up with every built-in', 'ms', 'tmcp'),
    row('Memory after start-up', 'mb', 'SDK 2', 1),
    {
      measure: 'Heap per idle 2025 session, at 5,000',
      unit: 'kB',
      ours: await kilobytesPerSession(adder(HTTP)),
      peer: { name: 'SDK 1.x', value: await kilobytesPerSession(peer('sdk1')), atMost: 0.5 },
    },
  ];
}
