import { resolve } from 'node:path';
import { StartupError, isRecord, readConfigFile } from '@plugdeck/core/host';
import {
  clientNamed,
  openClientFile,
  saveClientFile,
  strictnessProblem,
} from '../clients/client-file.js';
import { CLIENTS, type Entry, SERVER_NAME, entryFor } from '../clients/clients.js';
import { launcher } from '../clients/launcher.js';
import type { Scope } from '../clients/locations.js';
import { gatewayAt, wordsOf } from '../clients/recognise.js';
import { snippetFor } from '../clients/snippets.js';
import { recordAt } from '../clients/values.js';
import type { GatewayFlags } from '../gateway.js';
import { isPath } from '../import-plugin.js';
import { print, tell } from './terminal.js';

/** The flags of `plugdeck install`. */
export interface InstallFlags extends GatewayFlags {
  scope: Scope;
  print?: boolean;
  url?: string;
  token?: boolean;
}

const STDIO_KEYS = ['type', 'command', 'args', 'env', 'envFile', 'env_vars', 'cwd'];
const HTTP_KEYS = [
  'type',
  'url',
  'httpUrl',
  'headers',
  'http_headers',
  'env_http_headers',
  'bearer_token_env_var',
];

/** The gateway's arguments: those asked for now, else those that the entry has. */
function gatewayArguments({ config, plugins }: InstallFlags, old: Entry) {
  const named = config ?? (process.env.PLUGDECK_CONFIG || undefined);
  const asked = [
    ...(named === undefined ? [] : ['--config', readConfigFile(named).path]),
    ...(plugins
      ? ['--plugins', plugins.map((key) => (isPath(key) ? resolve(key) : key)).join()]
      : []),
  ];
  const words = wordsOf(old);
  const at = gatewayAt(words);
  return asked.length > 0 || at < 0 ? asked : words.slice(at + 1);
}

function serverFor(flags: InstallFlags, old: Entry = {}) {
  const { url, token } = flags;
  if (url === undefined) {
    if (token) throw new StartupError('--token needs --url.');
    return launcher(gatewayArguments(flags, old));
  }
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new StartupError('--url needs a whole address, such as http://127.0.0.1:3001/mcp.');
  }
  return { url, token };
}

/** The new entry, with what the user added to the old one, unless that is for the other transport. */
function merged(old: Entry, entry: Entry): Entry {
  const stale = 'command' in entry ? HTTP_KEYS : STDIO_KEYS;
  const kept = Object.fromEntries(Object.entries(old).filter(([key]) => !stale.includes(key)));
  const laid = Object.entries(entry).map(([key, value]) => [
    key,
    isRecord(value) ? { ...recordAt(kept, [key]), ...value } : value,
  ]);
  return { ...kept, ...Object.fromEntries(laid) };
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
  file.set(client.key, { [SERVER_NAME]: merged(old, entryFor(client, server)) });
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
