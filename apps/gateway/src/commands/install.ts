import { fileURLToPath } from 'node:url';
import {
  CLIENTS,
  type Entry,
  SERVER_NAME,
  type Scope,
  clientNamed,
  entryFor,
  launcher,
  mergedArguments,
  mergedEntry,
  openClientFile,
  recordAt,
  saveClientFile,
  snippetFor,
  strictnessProblem,
} from '@plugdeck/clients';
import { StartupError, readConfigFile } from '@plugdeck/core/host';
import manifest from '../../package.json' with { type: 'json' };
import { builtIns } from '../built-ins.ts';
import type { GatewayFlags } from '../gateway.ts';
import { locatePlugin } from '../import-plugin.ts';
import { print, tell } from './terminal.ts';

/** The flags of `plugdeck install`. */
export interface InstallFlags extends GatewayFlags {
  scope: Scope;
  print?: boolean;
  url?: string;
  token?: boolean;
}

/** The gateway's flags, in a form that means the same from any folder. */
function portableFlags({ config, plugins }: InstallFlags) {
  const flags: Record<string, string> = {};
  if (config ?? process.env.PLUGDECK_CONFIG) flags['--config'] = readConfigFile(config).path;
  if (!plugins) return flags;
  const { data } = readConfigFile(config);
  const known = { ...builtIns, ...recordAt(data, ['plugins']), ...recordAt(data, ['mcpServers']) };
  const keys = plugins.map((key) =>
    Object.hasOwn(known, key) ? key : fileURLToPath(locatePlugin(key, process.cwd())),
  );
  return { ...flags, '--plugins': keys.join() };
}

function serverFor(flags: InstallFlags, old: Entry = {}) {
  const { url, token } = flags;
  if (url === undefined) {
    if (token) throw new StartupError('--token needs --url.');
    return launcher(manifest.version, mergedArguments(old, portableFlags(flags)));
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new StartupError('--url needs a whole address, such as http://127.0.0.1:3001/mcp.');
  }
  // The address that a browser shows is the console's.
  return { url: new URL(url).pathname === '/' ? new URL('mcp', url).href : url, token };
}

/** Says where the old file went, if there was one. */
export const backupLine = (backup?: string) => (backup ? `\nThe file as it was: ${backup}` : '');

/** Writes the gateway into a client's config, or prints the entry. */
export function installCommand(name: string, flags: InstallFlags): void {
  const id = clientNamed(name);
  const client = CLIENTS[id];
  if (flags.print) {
    const { text, note } = snippetFor(id, serverFor(flags));
    print(text);
    if (note) tell(note);
    return;
  }
  if (id === 'claude-desktop' && flags.url) {
    throw new StartupError(
      'Claude Desktop cannot reach a URL from its config. Add --print for an entry that bridges with mcp-remote.',
    );
  }
  const file = openClientFile(id, flags.scope);
  const old = recordAt(file.data, [client.key, SERVER_NAME]);
  const server = serverFor(flags, old);
  file.set(client.key, { [SERVER_NAME]: mergedEntry(old, entryFor(client, server)) });
  if (client.strict) file.bom = false;
  const { changed, backup } = saveClientFile(file, flags.scope);
  print(
    changed
      ? `Added Plugdeck to ${file.path}${backupLine(backup)}\nRestart ${client.title} to use it.`
      : `Plugdeck is already in ${file.path}`,
  );
  const problem = strictnessProblem(id, file);
  if (problem) tell(`${problem} Remove it.`);
  const { note } = snippetFor(id, server);
  if (note) tell(note);
}

/** Takes the gateway out of a client's config. */
export function uninstallCommand(name: string, { scope }: { scope: Scope }): void {
  const id = clientNamed(name);
  const file = openClientFile(id, scope);
  file.set(CLIENTS[id].key, { [SERVER_NAME]: undefined });
  const { changed, backup } = saveClientFile(file, scope);
  print(
    changed
      ? `Removed Plugdeck from ${file.path}${backupLine(backup)}`
      : `There is no "${SERVER_NAME}" entry in ${file.path}`,
  );
}
