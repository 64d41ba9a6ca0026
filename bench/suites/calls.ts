import { adder, peer } from '../harness/adders.js';
import type { Era } from '../harness/clients.js';
import { type Row, adding, cpuPerRequest, httpCpu, overStdio } from '../harness/measure.js';
import { HTTP, type Program } from '../harness/server.js';

const stdioCpu = (program: Program, era: Era) =>
  overStdio(program, (send, server) => cpuPerRequest(server, () => adding()(send)), era);

/** CPU time per `tools/call`. */
export default async function calls(): Promise<Row[]> {
  const row = (measure: string, ours: number, name: string, value: number, atMost?: number) => ({
    measure,
    unit: 'µs',
    ours,
    peer: { name, value, atMost },
  });
  const modern = (program: Program) => httpCpu(program, 'modern', adding());
  const legacy = (program: Program) => httpCpu(program, 'legacy', adding());
  const onStdio = async (measure: string, era: Era) =>
    row(measure, await stdioCpu(adder([]), era), 'SDK 2', await stdioCpu(peer('sdk2'), era), 1);
  const stateless = await modern(adder(HTTP));
  const inSession = await legacy(adder(HTTP));
  return [
    row('HTTP, 2026-07-28', stateless, 'tmcp', await modern(peer('tmcp')), 0.5),
    row('HTTP, 2026-07-28', stateless, 'SDK 2', await modern(peer('sdk2')), 0.2),
    row('The same with 2,000 tools', await modern(adder(HTTP, 2000)), '20 tools', stateless, 1.2),
    row('HTTP, 2025 session', inSession, 'SDK 1.x', await legacy(peer('sdk1')), 0.75),
    row('HTTP, 2025 session', inSession, 'mcp-lite', await legacy(peer('mcp-lite'))),
    await onStdio('stdio, 2026-07-28', 'modern'),
    await onStdio('stdio, 2025', 'legacy'),
  ];
}
