import { unwatchFile, watchFile } from 'node:fs';
import { type Logger, messageOf } from '@plugdeck/core';
import {
  type ConfigFile,
  type Secrets,
  checkConfig,
  expandVariables,
  readConfigFile,
} from '@plugdeck/core/host';
import * as z from 'zod';
import { type AccessSettings, accessShape } from './settings.ts';

// Polling also follows a file that is replaced, made later, or behind a link that Kubernetes swaps.
const EVERY_MS = 500;
// A save, or `program > plugdeck.json`, empties the file first. That must not end every session.
const EMPTY_MS = 5000;

/** Reads only `auth` and `profiles`, so that a mistake elsewhere cannot hold up a revocation. */
export function readAccess(file: ConfigFile, secrets: Secrets): Promise<AccessSettings> {
  const { auth, profiles } = file.data;
  const expanded = expandVariables({ auth, profiles }, process.env, secrets);
  return checkConfig(z.object(accessShape), expanded, file);
}

/** Calls `apply` with the settings whenever the file is saved without a mistake in them. */
export function followAccess(
  { path, exists }: ConfigFile,
  { secrets, log }: { secrets: Secrets; log: Logger },
  apply: (settings: AccessSettings) => void,
): () => void {
  const read = async () => apply(await readAccess(readConfigFile(path), secrets));
  const reload = () =>
    void read().catch((error: unknown) =>
      log.error(`${messageOf(error)} The keys and profiles stay as they were.`),
    );
  let held: NodeJS.Timeout | undefined;
  const changed = ({ ino, size }: { ino: number; size: number }) => {
    clearTimeout(held);
    if (ino !== 0 && size === 0) held = setTimeout(reload, EMPTY_MS).unref();
    else if ((exists ||= ino !== 0)) reload();
  };
  watchFile(path, { interval: EVERY_MS, persistent: false }, changed);
  // It may have been saved while the plugins loaded.
  if (exists) reload();
  return () => {
    clearTimeout(held);
    unwatchFile(path, changed);
  };
}
