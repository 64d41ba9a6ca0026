import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { localServer } from '../../tests/support/local-server.ts';
import { inTools } from './shell.ts';

/** Starts Verdaccio on loopback, with no link to any other registry. */
export async function startRegistry(folder: string) {
  const probe = await localServer(() => {});
  const url = `${probe.url}/`;
  await probe.close();
  const config = join(folder, 'verdaccio.yaml');
  const settings = {
    storage: join(folder, 'storage'),
    max_body_size: '100mb',
    web: { enable: false },
    uplinks: {},
    packages: { '**': { access: '$all', publish: '$all' } },
    log: { type: 'stdout', level: 'error' },
  };
  writeFileSync(config, JSON.stringify(settings));
  const bin = inTools('node_modules/verdaccio/bin/verdaccio');
  const child = spawn(process.execPath, [bin, '--config', config, '--listen', url], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = () => (child.kill(), exited);
  process.once('exit', () => child.kill());

  const answers = () =>
    fetch(`${url}-/ping`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (const until = Date.now() + 120_000; !(await answers()); await delay(200)) {
    if (child.exitCode !== null || Date.now() > until) throw new Error('Verdaccio did not start.');
  }
  return { url, stop };
}
