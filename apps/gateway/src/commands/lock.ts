import { type Secrets, StartupError, saveFile } from '@plugdeck/core/host';
import { type GatewayFlags, openGateway } from '../gateway.ts';
import {
  LOCK_VERSION,
  type Lock,
  differences,
  lockPath,
  lockText,
  readLock,
} from '@plugdeck/upstream/lock';
import { pinsOf } from '@plugdeck/upstream/pins';
import { print } from './terminal.ts';

// Long enough for npx to download a server.
const START_MS = 120_000;

/** Approves what the upstreams offer now. With `--check`, it only compares. */
export async function lockCommand(
  flags: GatewayFlags & { check?: boolean },
  secrets: Secrets,
): Promise<void> {
  const { kernel, file, upstreams } = await openGateway(flags, secrets, { logLevel: 'error' });
  try {
    const path = lockPath(file.folder);
    const old = readLock(path);
    if (upstreams.status().length === 0 && !old)
      throw new StartupError(`${file.path} has no "mcpServers" to lock.`);
    if (flags.check && !old) throw new StartupError(`There is no ${path}. Run: plugdeck lock`);
    await upstreams.started(START_MS);

    const now: Lock = { version: LOCK_VERSION, servers: new Map() };
    for (const { name, state, lastError } of upstreams.status()) {
      if (state === 'down' || state === 'starting') {
        throw new StartupError(
          `The tools of "${name}" are not known, so the lock stays as it is. ${lastError?.message ?? 'It has not answered.'}`,
        );
      }
      const registrations = upstreams.supervisor?.servers.get(name)?.registrations;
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
