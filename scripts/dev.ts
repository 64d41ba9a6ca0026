// Serves the gateway over HTTP, and rebuilds and restarts it when a source file changes.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, watch } from 'node:fs';
import { CLI, inRepository } from './launch.ts';

let server: ChildProcess | undefined;
let restarts = Promise.resolve();
let timer: NodeJS.Timeout | undefined;

function serve() {
  server = spawn(process.execPath, [CLI, '--http', ...process.argv.slice(2)], { stdio: 'inherit' });
}

async function rebuild() {
  const built = spawnSync(process.execPath, [inRepository('scripts/build.js')], {
    stdio: 'inherit',
  });
  if (built.status !== 0) return;
  if (server?.kill()) await once(server, 'exit');
  serve();
}

for (const group of ['packages', 'apps']) {
  for (const name of readdirSync(inRepository(group))) {
    const folders = ['src', 'assets'].map((part) => inRepository(`${group}/${name}/${part}`));
    for (const folder of folders.filter((path) => existsSync(path))) {
      watch(folder, { recursive: true }, () => {
        clearTimeout(timer);
        timer = setTimeout(() => void (restarts = restarts.then(rebuild)), 200);
      });
    }
  }
}
process.once('SIGTERM', () => {
  server?.kill();
  process.exit();
});
serve();
