// Runs before a release, and in each package's folder before npm publishes it.
import { existsSync, readFileSync } from 'node:fs';
import { type Manifest, repository } from './workspaces.ts';

function refuse(reason: string): never {
  console.error(`Refusing to release: ${reason}`);
  process.exit(1);
}

const { owner, url } = repository();
if (owner === 'OWNER') {
  refuse(
    'the repository has no owner yet. Replace OWNER in the root package.json, then run: npm run generate',
  );
}

const manifest: Manifest = JSON.parse(readFileSync('package.json', 'utf8'));
if (!manifest.private) {
  const targets = Object.values({ ...manifest.bin, ...manifest.exports }).flatMap((target) =>
    typeof target === 'string' ? target : Object.values(target),
  );
  const missing = targets.find((path) => !existsSync(path));
  if (missing) refuse(`${manifest.name} has no ${missing}. Run: npm run release`);
  if (manifest.repository?.url !== `git+${url}.git`) {
    refuse(`${manifest.name} names another repository. Run: npm run generate`);
  }
}
