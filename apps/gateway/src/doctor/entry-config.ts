import { isAbsolute, resolve } from 'node:path';
import {
  CLIENTS,
  type ClientId,
  type Entry,
  flagOf,
  recordAt,
  translate,
  wordsOf,
} from '@plugdeck/clients';
import { messageOf } from '@plugdeck/core';
import { type Secrets, expandVariables } from '@plugdeck/core/host';
import { loadConfig } from '../config.ts';
import { commaList } from '../selection.ts';

// What a client that hides the shell's variables still passes on.
const BASICS =
  /^(?:HOME|USER(?:NAME|PROFILE)?|LOGNAME|PATH|SHELL|LANG|TE?MP(?:DIR)?|(?:LOCAL)?APPDATA)$/i;

/** The entry with the client's own variables filled in, unless only the client can do that. */
function asStarted(id: ClientId, entry: Entry, secrets: Secrets): Entry | undefined {
  try {
    if (entry.envFile !== undefined) return undefined;
    return recordAt(expandVariables(translate(id, entry), process.env, secrets), []);
  } catch {
    return undefined;
  }
}

/** Reads an entry's config with the variables that its client gives it. Gives its path, or the mistake. */
export async function readEntryConfig(
  id: ClientId,
  written: Entry,
  secrets: Secrets,
): Promise<{ path?: string; mistake?: string }> {
  const entry = asStarted(id, written, secrets);
  if (!entry) return {};
  const inherited = Object.entries(process.env).filter(
    ([name]) => !CLIENTS[id].hidesShell || BASICS.test(name),
  );
  const own = Object.entries(recordAt(entry, ['env'])).map(([name, one]) => [name, String(one)]);
  const env = Object.fromEntries([...inherited, ...own]);
  const words = wordsOf(entry);
  const named = flagOf(words, '--config') ?? env.PLUGDECK_CONFIG;
  const cwd = typeof entry.cwd === 'string' ? entry.cwd : '';
  // Only the client knows in which folder it starts a server.
  if (named && !isAbsolute(named) && !isAbsolute(cwd)) return {};
  const only = flagOf(words, '--plugins');
  try {
    const listed = only === undefined ? undefined : commaList(only);
    const { file } = await loadConfig(
      named ? resolve(cwd, named) : undefined,
      secrets,
      listed,
      env,
    );
    return { path: file.path };
  } catch (error) {
    return { mistake: messageOf(error) };
  }
}
