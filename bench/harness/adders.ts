import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Program, gateway, inPeers } from './server.ts';

/** Writes a gateway config that lasts for this run, and returns the flags that name it. */
export function configFlags(config: object): string[] {
  const folder = mkdtempSync(join(tmpdir(), 'plugdeck-bench-'));
  process.setMaxListeners(0).once('exit', () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'plugdeck.json'), JSON.stringify(config));
  return ['--config', join(folder, 'plugdeck.json')];
}

/** A peer in bench/peers that serves `tools` adding tools. */
export const peer = (name: string, tools = 20): Program => ({
  args: [inPeers(`${name}.js`)],
  env: { TOOLS: String(tools) },
});

/** The gateway with default settings and every built-in, plus `tools` adding tools. */
export const adder = (args: string[], tools = 20, config = {}): Program =>
  gateway(
    [...args, ...configFlags({ plugins: { [inPeers('plugdeck-plugin.js')]: {} }, ...config })],
    {
      TOOLS: String(tools),
    },
  );
