import { adder, peer } from '../harness/adders.ts';
import type { Era } from '../harness/clients.ts';
import { cpuPerRequest, onHttp, onStdio } from '../harness/cpu.ts';
import { type Row, adding, withToken } from '../harness/measure.ts';
import { HTTP, type Program } from '../harness/server.ts';

const row = (measure: string, ours: number, name: string, value: number, atMost?: number) => ({
  measure,
  unit: 'µs',
  ours,
  peer: { name, value, atMost },
});

async function overStdio(measure: string, era: Era) {
  const load = (program: Program) => onStdio(program, era, adding());
  const cpu = await cpuPerRequest({ ours: load(adder([])), sdk2: load(peer('sdk2')) });
  return row(measure, cpu('ours'), 'SDK 2', cpu('sdk2'), 1.5);
}

/** CPU time per `tools/call`, with the audit log on, as it is by default. */
export default async function calls(): Promise<Row[]> {
  const token = withToken(adding());
  const modern = await cpuPerRequest({
    ours: onHttp(adder(HTTP), 'modern', token),
    many: onHttp(adder(HTTP, 2000), 'modern', token),
    tmcp: onHttp(peer('tmcp'), 'modern', token),
    sdk2: onHttp(peer('sdk2'), 'modern', token),
    oursBare: onHttp(adder(HTTP), 'modern', adding()),
    tmcpBare: onHttp(peer('tmcp'), 'modern', adding()),
  });
  const session = await cpuPerRequest({
    ours: onHttp(adder(HTTP), 'legacy', adding()),
    sdk1: onHttp(peer('sdk1'), 'legacy', adding()),
    lite: onHttp(peer('mcp-lite'), 'legacy', adding()),
  });
  return [
    row('HTTP, 2026-07-28, with a progress token', modern('ours'), 'tmcp', modern('tmcp'), 1),
    row('HTTP, 2026-07-28, with a progress token', modern('ours'), 'SDK 2', modern('sdk2')),
    row('The same with 2,000 tools', modern('many'), '20 tools', modern('ours'), 1.2),
    row('The same without a token', modern('oursBare'), 'tmcp', modern('tmcpBare'), 1),
    row('HTTP, 2025 session', session('ours'), 'mcp-lite', session('lite'), 1.5),
    row('HTTP, 2025 session', session('ours'), 'SDK 1.x', session('sdk1'), 0.75),
    await overStdio('stdio, 2026-07-28', 'modern'),
    await overStdio('stdio, 2025', 'legacy'),
  ];
}
