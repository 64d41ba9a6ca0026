import { setTimeout as delay } from 'node:timers/promises';
import { didYouMean } from '@plugdeck/core';
import {
  LOCAL_CALLER,
  type Secrets,
  StartupError,
  parseJsonc,
  saveFile,
  setCallerValues,
} from '@plugdeck/core/host';
import type { Config } from '../config.ts';
import { type GatewayFlags, openGateway } from '../gateway.ts';
import {
  LOCK_VERSION,
  type Lock,
  differences,
  lockPath,
  lockText,
  readLock,
} from '@plugdeck/upstream/lock';
import { callerValuesOf } from '@plugdeck/upstream';
import { pinsOf } from '@plugdeck/upstream/pins';
import { print } from './terminal.ts';

// Long enough for npx to download a server.
const START_MS = 120_000;

interface LockFlags extends GatewayFlags {
  check?: boolean;
  key?: string;
  claims?: string;
}

/** The caller whose values the servers get. */
function callerOf({ key, claims }: LockFlags, { auth }: Config) {
  const keys = new Map(Object.entries(auth?.keys ?? {}));
  if (key !== undefined && !keys.has(key))
    throw new StartupError(`--key: there is no key "${key}".${didYouMean(key, keys.keys())}`);
  const caller = key === undefined ? { ...LOCAL_CALLER } : { id: `key:${key}` };
  setCallerValues(caller, {
    vars: keys.get(key ?? '')?.vars,
    claims: parseJsonc(claims ?? '', '--claims'),
  });
  return caller;
}

/** Approves what the upstreams offer now. With `--check`, it only compares. */
export async function lockCommand(flags: LockFlags, secrets: Secrets): Promise<void> {
  const { kernel, file, config, upstreams } = await openGateway(flags, secrets, {
    logLevel: 'error',
  });
  try {
    const path = lockPath(file.folder);
    const old = readLock(path);
    if (upstreams.status().length === 0 && !old)
      throw new StartupError(`${file.path} has no "mcpServers" to lock.`);
    if (flags.check && !old) throw new StartupError(`There is no ${path}. Run: plugdeck lock`);
    const caller = callerOf(flags, config);
    const servers = upstreams.status().map(({ name, state }) => ({
      name,
      state,
      registrations: upstreams.supervisor?.registrationsFor(name, caller),
    }));
    const starts = servers.flatMap(({ registrations }) => registrations?.upstream.started ?? []);
    await Promise.race([Promise.all(starts), delay(START_MS, undefined, { ref: false })]);

    const needsOf = (name: string) => callerValuesOf(config.mcpServers[name] ?? {}).join(' and ');
    const now: Lock = { version: LOCK_VERSION, servers: new Map() };
    for (const { name, state, registrations } of servers) {
      if (state !== 'disabled' && registrations?.upstream.state !== 'ready') {
        const { message, fix = '' } = registrations
          ? (registrations.upstream.lastError ?? { message: 'It has not answered.' })
          : { message: `It needs ${needsOf(name)}.`, fix: 'Pass --key or --claims.' };
        throw new StartupError(
          `The tools of "${name}" are not known, so the lock stays as it is. ${message} ${fix}`.trim(),
        );
      }
      const approved = registrations ? await pinsOf(registrations) : old?.servers.get(name);
      if (approved) now.servers.set(name, approved);
    }
    const changes = old ? differences(old, now) : [];
    if (changes.length > 0) print(changes.join('\n'));
    if (flags.check) {
      if (old?.version === 1)
        print('This lock covers no prompts, views or skills. To add them, run: plugdeck lock');
      if (changes.length === 0) return print(`The tools are as in ${path}.`);
      throw new StartupError('The tools differ from the lock. To approve them, run: plugdeck lock');
    }
    saveFile(path, lockText(now));
    print(
      `Locked in ${path}: ${[...now.servers].map(([name, { tools }]) => `${name} (${tools.length})`).join(', ') || 'nothing'}.`,
    );
  } finally {
    await kernel.close();
  }
}
