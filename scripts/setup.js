// Takes a fresh clone to a built one. Plain JavaScript: it runs before anything is installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

if (Number.parseInt(process.versions.node) < 26) {
  console.error(`Plugdeck needs Node 26 or later, and this is ${process.version}.`);
  process.exit(1);
}

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing dependencies…');
  execSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error', {
    stdio: ['ignore', 2, 2],
  });
}
await import('./build.js');
