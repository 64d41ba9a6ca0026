import { execSync } from 'node:child_process';

/** A Node for tools that need 22 or later: this one, or the `node` package's build of 24. */
export function modernNode(): string {
  if (Number.parseInt(process.versions.node) >= 24) return process.execPath;
  return execSync('npx --yes -p node@24 node -p process.execPath', { encoding: 'utf8' }).trim();
}
