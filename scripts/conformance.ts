import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FIXTURE, LIMITS, runClientConformance, runConformance } from './conformance-suite.ts';
import { CLI, cleanEnv, launchHttp } from './launch.ts';

const folder = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));

function argsFor(plugin: string, name: string, config: object) {
  const path = join(folder, `${name}.json`);
  writeFileSync(path, JSON.stringify(config));
  return ['--config', path, '--plugins', plugin];
}

async function check(title: string, args: string[]) {
  const gateway = await launchHttp(args);
  try {
    await runConformance(title, gateway.url);
  } finally {
    await gateway.stop();
  }
}

try {
  const direct = argsFor(FIXTURE, 'direct', { limits: LIMITS });
  await check('The gateway', direct);
  const fixture = {
    command: process.execPath,
    args: [CLI, ...direct],
    env: cleanEnv(),
    prefix: '',
    // One scenario wants a client without tasks refused, where the gateway would poll for it.
    pollTasks: false,
  };
  await check('The same, as an upstream', argsFor('fixture', 'front', { mcpServers: { fixture } }));
  await runClientConformance(folder);
} finally {
  rmSync(folder, { recursive: true });
}
