import { existsSync } from 'node:fs';
import { mkdir, open, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@plugdeck/core';
import { StartupError, parseJsonc, readTextFile } from '@plugdeck/core/host';
import { setInJson } from './json-edit.ts';
import { cannotWrite } from './write-error.ts';

/** Sets the value at a path of the config. `undefined` removes it. */
export type Change = [path: string[], value: unknown];

const BOM = '\uFEFF';
const WAIT_MS = 10_000;

// The new text is written to the lock itself and renamed into place, as git does. So a revocation
// is never undone by a command that ran beside it, and a running gateway never reads half a file.
async function lock(path: string) {
  for (const until = Date.now() + WAIT_MS; ; await delay(25)) {
    try {
      await mkdir(dirname(path), { recursive: true });
      return await open(path, 'wx', 0o600);
    } catch (error) {
      if (!/^EEXIST.*, open /.test(messageOf(error))) throw cannotWrite(path, error);
      if (Date.now() > until) {
        throw new StartupError(`${path} exists. If no other plugdeck command runs, delete it.`);
      }
    }
  }
}

/** Changes a config file, keeping its comments, line ends, owner and permissions. */
export async function editConfig(
  named: string,
  plan: (data: Record<string, unknown>) => Change[] | Promise<Change[]>,
): Promise<void> {
  const path = existsSync(named) ? await realpath(named) : named;
  const next = await lock(`${path}.lock`);
  try {
    const old = existsSync(path) ? await stat(path) : undefined;
    let text = old ? readTextFile(path) : '';
    const changes = await plan(parseJsonc(text, path));
    for (const [at, value] of changes) text = setInJson(text, at, value);
    parseJsonc(text, path);
    await next.writeFile(old && (await readFile(path, 'utf8')).startsWith(BOM) ? BOM + text : text);
    if (old) await next.chmod(old.mode);
    if (old && process.getuid?.() === 0) await next.chown(old.uid, old.gid);
    await next.sync();
    await next.close();
    await rename(`${path}.lock`, path);
  } catch (error) {
    await next.close();
    await rm(`${path}.lock`);
    throw error instanceof Error && 'syscall' in error ? cannotWrite(path, error) : error;
  }
}
