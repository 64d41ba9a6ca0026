import { statSync } from 'node:fs';
import { type Logger, messageOf, watchPath } from '@plugdeck/core';
import {
  type ConfigFile,
  type Secrets,
  checkConfig,
  expandVariables,
  readConfigFile,
} from '@plugdeck/core/host';
import * as z from 'zod';
import { type AccessSettings, accessShape } from './settings.ts';

// A save, or `program > plugdeck.json`, empties the file first. That must not end every session.
const EMPTY_MS = 5000;

// What is not plainly `false` counts as personal, and the full check of the config names the mistake.
const servers = z
  .record(
    z.string(),
    z
      .object({ personal: z.boolean().optional(), prefix: z.string().optional() })
      .catch({ personal: true }),
  )
  .catch({});

/** Reads only who may use what, so that a mistake elsewhere cannot hold up a revocation. */
export async function readAccess(file: ConfigFile, secrets: Secrets): Promise<AccessSettings> {
  const { auth, profiles, mcpServers } = file.data;
  const expanded = expandVariables({ auth, profiles }, process.env, secrets);
  const access = await checkConfig(z.object(accessShape), expanded, file);
  return { ...access, mcpServers: servers.parse(mcpServers) };
}

/** Calls `apply` with the settings whenever the file is saved without a mistake in them. */
export function followAccess(
  { path, exists }: ConfigFile,
  { secrets, log }: { secrets: Secrets; log: Logger },
  apply: (settings: AccessSettings) => void,
): () => void {
  let delayed: NodeJS.Timeout | undefined;
  async function reload(evenIfEmpty = false) {
    clearTimeout(delayed);
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size;
      exists ||= size !== undefined;
      if (size === 0 && !evenIfEmpty)
        delayed = setTimeout(() => void reload(true), EMPTY_MS).unref();
      else if (exists) apply(await readAccess(readConfigFile(path), secrets));
    } catch (error) {
      log.error(`${messageOf(error)} The keys and profiles stay as they were.`);
    }
  }
  // It may have been saved while the plugins loaded.
  void reload();
  const unwatch = watchPath(path, () => void reload());
  return () => {
    clearTimeout(delayed);
    unwatch();
  };
}
