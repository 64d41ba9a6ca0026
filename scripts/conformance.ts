import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FIXTURE, runConformance } from './conformance-suite.ts';
import { CLI, cleanEnv, launchHttp } from './launch.ts';

async function check(title: string, args: string[]) {
  const gateway = await launchHttp(args);
  try {
    await runConformance(title, gateway.url);
  } finally {
    await gateway.stop();
  }
}

await check('The gateway', ['--plugins', FIXTURE]);

const folder = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));
try {
  const fixture = {
    command: process.execPath,
    args: [CLI, '--plugins', FIXTURE],
    env: cleanEnv(),
    prefix: '',
  };
  const config = join(folder, 'plugdeck.json');
  writeFileSync(config, JSON.stringify({ mcpServers: { fixture } }));
  await check('The same, as an upstream', ['--config', config, '--plugins', 'fixture']);
} finally {
  rmSync(folder, { recursive: true });
}
