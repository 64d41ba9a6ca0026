import { hash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import type { StdioServer } from './clients.ts';
import { cannotWrite } from './edit/write-error.ts';

/** The user's folder for what Plugdeck keeps by itself. */
export const dataFolder = () => envPaths('plugdeck', { suffix: '' }).data;

// Package managers point these at each new Node, whose own folder has the version in its name.
const NODE_LINKS = [
  '/opt/homebrew/bin/node',
  '/home/linuxbrew/.linuxbrew/bin/node',
  '/usr/local/bin/node',
];

/** The folder of npx, pnpm dlx or bunx that holds a file, if one does. It may vanish at any time. */
export const cacheHolding = (path: string) =>
  /^(.*?[/\\](?:_npx[/\\]|dlx[/\\]|bunx-).*?)[/\\]node_modules[/\\]/.exec(path)?.[1];

/** The path itself or, if it is in a package manager's cache, its place in a copy of that cache. */
function outsideCache(path: string, name: string) {
  const cache = cacheHolding(path);
  if (!cache) return path;
  const copy = join(dataFolder(), 'runtime', name);
  const kept = copy + path.slice(cache.length);
  if (existsSync(kept)) return kept;
  const unfinished = `${copy}.${process.pid}`;
  try {
    cpSync(cache, unfinished, { recursive: true, verbatimSymlinks: true });
  } catch (error) {
    rmSync(unfinished, { recursive: true, force: true });
    throw cannotWrite(copy, error);
  }
  rmSync(copy, { recursive: true, force: true });
  renameSync(unfinished, copy);
  return kept;
}

/** The command that starts this gateway from any folder, whatever the PATH. */
export function launcher(version: string, args: string[]): StdioServer {
  const script = realpathSync(process.argv[1] ?? '');
  // The hash tells apart two builds from git that have the same version.
  const build = hash('sha256', readFileSync(script)).slice(0, 8);
  const link = NODE_LINKS.find((one) => existsSync(one) && realpathSync(one) === process.execPath);
  // A desktop program is started without the shell's variables, and would look in another folder.
  const { XDG_CONFIG_HOME } = process.env;
  return {
    command: link ?? outsideCache(process.execPath, `node-${process.versions.node}`),
    args: [outsideCache(script, `${version}-${build}`), ...args],
    ...(XDG_CONFIG_HOME && process.platform === 'linux' && { env: { XDG_CONFIG_HOME } }),
  };
}
