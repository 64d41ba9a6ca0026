import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { StartupError } from '../kernel/startup-error.ts';
import { messageOf } from '../plugin/tool-error.ts';

/**
 * Replaces a file whole or not at all, so that no reader sees half of it and a full disk loses
 * nothing. With `secret`, only this user can read it.
 */
export function saveFile(path: string, text: string, { secret = false } = {}): void {
  const draft = `${path}.${randomBytes(4).toString('hex')}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: secret ? 0o700 : 0o777 });
    try {
      writeFileSync(draft, text, { mode: secret ? 0o600 : 0o666, flag: 'wx', flush: true });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    const full = /^(?:ENOSPC|EDQUOT)/.test(messageOf(error));
    const cause = full ? 'the disk is full' : messageOf(error);
    throw new StartupError(`Cannot write ${path}: ${cause}. Nothing was changed.`);
  }
}
