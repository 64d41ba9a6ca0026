import { configFlags } from '../harness/adders.ts';
import { cpuPerRequest, onHttp } from '../harness/cpu.ts';
import { type Row, adding, withToken } from '../harness/measure.ts';
import { HTTP, type Program, gateway, inPeers } from '../harness/server.ts';

const UPSTREAM = inPeers('upstream.js');

const mcpProxy: Program = {
  args: [
    inPeers('node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs'),
    '--host',
    '127.0.0.1',
    '--port',
    '{port}',
    '--',
    process.execPath,
    UPSTREAM,
  ],
};

const supergateway: Program = {
  args: [
    '--require',
    inPeers('loopback.cjs'),
    inPeers('node_modules/supergateway/dist/index.js'),
    '--stdio',
    `"${process.execPath}" "${UPSTREAM}"`,
    '--outputTransport',
    'streamableHttp',
    '--stateful',
    '--logLevel',
    'none',
    '--port',
    '{port}',
  ],
};

/** A gateway's own CPU time per `tools/call` that it passes from HTTP to one stdio server. */
export default async function proxy(): Promise<Row[]> {
  const up = { command: process.execPath, args: [UPSTREAM], prefix: '' };
  const plugdeck = gateway([...HTTP, ...configFlags({ mcpServers: { up } })]);
  const rows: Row[] = [];
  for (const [era, measure] of [
    ['modern', '2026-07-28 client'],
    ['legacy', '2025 client'],
  ] as const) {
    const cpu = await cpuPerRequest({
      ours: onHttp(plugdeck, era, withToken(adding())),
      'mcp-proxy': onHttp(mcpProxy, era, withToken(adding())),
      supergateway: onHttp(supergateway, era, withToken(adding())),
    });
    const beside = (name: 'mcp-proxy' | 'supergateway', atMost: number) => ({
      measure: `Proxied call with a progress token, ${measure}`,
      unit: 'µs',
      ours: cpu('ours'),
      peer: { name, value: cpu(name), atMost },
    });
    rows.push(beside('mcp-proxy', 0.4), beside('supergateway', 1));
  }
  return rows;
}
