import { exec } from 'node:child_process';
import { statSync } from 'node:fs';
import { inRepository } from '../launch.ts';

/** Runs a command line, and gives its stdout. Its output shows only if it fails. */
export function sh(line: string, cwd: string, more: Record<string, string> = {}): Promise<string> {
  // `npm run` leaves variables that tie npm to this checkout. A user's mirror and cache may stay.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(?:registry|cache)$)/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), ...more };
  return new Promise((resolve, reject) =>
    exec(line, { cwd, env, maxBuffer: 1e8 }, (error, stdout, stderr) =>
      error ? reject(new Error(`In ${cwd}: ${line}\n${stdout}${stderr}`)) : resolve(stdout.trim()),
    ),
  );
}

/** npm's flags for a quiet install that runs no package's script. */
export const QUIETLY = '--ignore-scripts --no-audit --no-fund --prefer-offline';

/** A path among the release tools. */
export const inTools = (path: string) => inRepository(`scripts/release/tools/${path}`);

/** A release tool, as a word of a command line. */
export const tool = (name: string) => `"${inTools(`node_modules/.bin/${name}`)}"`;

/** Installs the release tools, unless they are there. */
export async function installTools(): Promise<void> {
  const changedAt = (path: string) =>
    statSync(inTools(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return;
  await sh(`npm ci ${QUIETLY}`, inTools(''));
}

/** Runs one named step, and reports it with its time. */
export async function step<Value>(title: string, work: () => Promise<Value>): Promise<Value> {
  const start = performance.now();
  const report = (outcome: string) =>
    console.log(`${outcome}  ${title} (${Math.round((performance.now() - start) / 1000)} s)`);
  try {
    const value = await work();
    report('ok  ');
    return value;
  } catch (error) {
    report('FAIL');
    throw error;
  }
}
