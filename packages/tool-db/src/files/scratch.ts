import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && 'code' in error && error.code === 'EPERM';
  }
}

/** Deletes a folder. One that is another user's, or is open on Windows, is left for a later sweep. */
export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {}
}

/** A new temporary folder that only this user can open. Those of killed servers are removed. */
export function createScratch(): string {
  for (const name of readdirSync(tmpdir())) {
    const pid = /^plugdeck-tables-(\d+)-/.exec(name)?.[1];
    if (pid && !isRunning(Number(pid))) removeFolder(join(tmpdir(), name));
  }
  return mkdtempSync(join(tmpdir(), `plugdeck-tables-${process.pid}-`));
}
