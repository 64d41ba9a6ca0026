import { randomBytes } from 'node:crypto';
import { type Change, editConfig } from '@plugdeck/clients';
import { didYouMean, messageOf } from '@plugdeck/core';
import { type Secrets, StartupError, isRecord, readConfigFile } from '@plugdeck/core/host';
import { readAccess } from '../access/follow.ts';
import { hashOf, noProfile } from '../access/policy.ts';
import { describeReach } from '../access/reach.ts';
import { NAME } from '../access/settings.ts';
import { loadConfig } from '../config.ts';
import { print, tell } from './terminal.ts';

/** The flags of `plugdeck keys`. */
export interface KeysFlags {
  config?: string;
  profile: string;
  days?: string;
  json?: boolean;
}

// Written into the config on first use. Built in, they would widen a profile that someone deleted.
const STARTERS = new Map<string, object>([
  ['admin', { admin: true }],
  ['user', { allow: ['*'] }],
  ['reader', { readOnly: true }],
  ['monitor', { admin: true, allow: [] }],
]);

const DAY_MS = 86_400_000;

function expiry(days: string) {
  if (!/^[1-9]\d{0,4}$/.test(days)) throw new StartupError('--days is a whole number from 1.');
  return new Date(Date.now() + Number(days) * DAY_MS).toISOString().replace(/\.\d+/, '');
}

/** The key is made by now, so a mistake elsewhere in the config is only reported. */
async function tellReach(name: string, profile: string, path: string, secrets: Secrets) {
  try {
    const { config } = await loadConfig(path, secrets);
    const rules = config.profiles[profile];
    const reach = rules ? describeReach(rules, config.mcpServers) : [];
    if (reach.length > 0) tell(`\nHow "${name}" reaches your servers:`);
    for (const server of reach) tell(`  ${server.name}: ${server.words}`);
  } catch (error) {
    tell(`Run "plugdeck doctor" to see which servers it reaches. ${messageOf(error)}`);
  }
}

/** Makes a key, stores its hash and prints it. */
export async function addKey(name: string, flags: KeysFlags, secrets: Secrets): Promise<void> {
  if (!NAME.test(name)) {
    throw new StartupError('A name is a letter or digit, then up to 63 more or _ . @ -');
  }
  const { profile, days } = flags;
  const file = readConfigFile(flags.config);
  const key = `pdk_${randomBytes(32).toString('base64url')}`;
  const entry = {
    sha256: hashOf(key),
    profile,
    ...(days !== undefined && { expires: expiry(days) }),
  };
  const changes: Change[] = [[['auth', 'keys', name], entry]];
  await editConfig(file.path, async (data) => {
    const { auth, profiles } = await readAccess({ ...file, data }, secrets);
    if (auth && Object.hasOwn(auth.keys, name)) {
      throw new StartupError(`There is a key "${name}" already. Revoke it, or take another name.`);
    }
    if (Object.hasOwn(profiles, profile)) return changes;
    if (!STARTERS.has(profile)) {
      const known = new Set([...Object.keys(profiles), ...STARTERS.keys()]);
      throw new StartupError(
        `${noProfile(profile, known)} Add it, or use one of: ${[...known].join(', ')}.`,
      );
    }
    changes.push([['profiles', profile], STARTERS.get(profile)]);
    return changes;
  });
  print(key);
  const added = changes.length > 1 ? ` and the profile "${profile}"` : '';
  tell(`Added the key "${name}"${added} to ${file.path}.`);
  tell('It is shown only this once. Clients send it as "Authorization: Bearer <key>".');
  await tellReach(name, profile, file.path, secrets);
}

/** Prints the keys' names and profiles. */
export async function listKeys(flags: KeysFlags, secrets: Secrets): Promise<void> {
  const { auth } = await readAccess(readConfigFile(flags.config), secrets);
  const keys = Object.entries(auth?.keys ?? {}).map(([name, { profile, expires }]) => ({
    name,
    profile,
    expires,
  }));
  if (flags.json) return print(JSON.stringify(keys, null, 2));
  if (keys.length === 0) return tell('No keys. Make one: plugdeck keys add NAME --profile user');
  const rows = [{ name: 'NAME', profile: 'PROFILE', expires: 'EXPIRES' }, ...keys];
  const width = (column: 'name' | 'profile') =>
    rows.reduce((most, row) => Math.max(most, row[column].length + 2), 0);
  const [names, profiles] = [width('name'), width('profile')];
  for (const { name, profile, expires = 'never' } of rows) {
    const over = Date.parse(expires) <= Date.now() ? ' (expired)' : '';
    print(name.padEnd(names) + profile.padEnd(profiles) + expires + over);
  }
}

/** Removes a key. `auth` stays, also when empty, so that the gateway stays closed. */
export async function revokeKey(name: string, flags: KeysFlags, secrets: Secrets): Promise<void> {
  const file = readConfigFile(flags.config);
  await editConfig(file.path, (data) => {
    const keys = isRecord(data.auth) && isRecord(data.auth.keys) ? data.auth.keys : {};
    if (!Object.hasOwn(keys, name)) {
      throw new StartupError(
        `No key "${name}" in ${file.path}.${didYouMean(name, Object.keys(keys))}`,
      );
    }
    return [[['auth', 'keys', name], undefined]];
  });
  // A gateway ignores a file with a mistake, so saying "revoked" then would be false.
  await readAccess(readConfigFile(flags.config), secrets).catch((error: unknown) => {
    throw new StartupError(
      `Removed "${name}", but a running gateway keeps the key while it has this complaint too: ${messageOf(error)}`,
    );
  });
  tell(`Revoked "${name}". Gateways that read ${file.path} drop it within a second.`);
}
