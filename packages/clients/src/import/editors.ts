// VS Code and Cursor keep a server's switch in SQLite files: one for the user, one for each folder.
import { existsSync, globSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { fileURLToPath } from 'node:url';
import { messageOf } from '@plugdeck/core';
import { StartupError, readTextFile } from '@plugdeck/core/host';
import { parse } from 'jsonc-parser';
import { appsFolder } from '../locations.ts';
import { type Place, type Refusal, folderKey, readSettings, textsIn } from './client-state.ts';

function readList(path: string, read: () => string | undefined): unknown[] {
  try {
    const list: unknown = existsSync(path) ? JSON.parse(read() || '[]') : [];
    return Array.isArray(list) ? list : [];
  } catch (error) {
    throw new StartupError(`Cannot read which servers ${path} turns off. ${messageOf(error)}`);
  }
}

/** The items of a stored list: the user's, then those of the working directory. */
function storedItems(userFolder: string, place: Place, userKey: string, folderItem = userKey) {
  const items = (folder: string, key: string) => {
    const path = join(userFolder, folder, 'state.vscdb');
    return readList(path, () => {
      using database = new DatabaseSync(path, { readOnly: true, timeout: 2000 });
      const query = 'SELECT CAST(value AS TEXT) AS value FROM ItemTable WHERE key = ?';
      return database.prepare(query).get(key)?.value?.toString();
    });
  };
  const isHere = (uri: string) =>
    uri.startsWith('file:///') &&
    folderKey(fileURLToPath(uri), place) === folderKey(place.cwd, place);
  const workspaces = globSync('workspaceStorage/*/workspace.json', { cwd: userFolder }).filter(
    (file) => textsIn(readSettings(userFolder, file).folder).some(isHere),
  );
  return [
    ...items('globalStorage', userKey),
    ...workspaces.flatMap((file) => items(dirname(file), folderItem)),
  ];
}

/** Reads VS Code's refusals. */
export function vscodeRefusal(place: Place): Refusal {
  const folder = join(appsFolder(place), 'Code/User');
  // VS Code reads past a repeated key or a stray comma in its settings, and users' files have them.
  const settings: Record<string, unknown> = Object.assign(
    {},
    ...[join(place.cwd, '.vscode/settings.json'), join(folder, 'settings.json')]
      .filter(existsSync)
      .map((path) => parse(readTextFile(path))),
  );
  const pairs = storedItems(folder, place, 'mcp.enablement').filter(Array.isArray);
  const switches = new Map(pairs.map(([id, enabled]) => [id, enabled]));
  return (name, entry) =>
    (settings['chat.mcp.enabled'] === false && 'chat.mcp.enabled') ||
    (['none', !entry.gallery && 'registry'].includes(String(settings['chat.mcp.access'])) &&
      'chat.mcp.access') ||
    (switches.get(`mcp.config.${place.scope === 'user' ? 'usrlocal' : 'ws0'}.${name}`) === false &&
      'its switch');
}

/** Reads Cursor's refusals, in the editor and in its command line. */
export function cursorRefusal(place: Place): Refusal {
  const { home, cwd, scope } = place;
  const folder = join(appsFolder(place), 'Cursor/User');
  const off = storedItems(
    folder,
    place,
    'cursor/disabledGlobalMcpServers',
    'cursor/disabledMcpServers',
  );
  const slug = cwd
    .split(/[^a-z\d]+/i)
    .filter(Boolean)
    .join('-');
  const listPath = join(home, '.cursor/projects', slug, 'mcp-disabled.json');
  const listed = readList(listPath, () => readTextFile(listPath));
  return (name) =>
    (off.includes(scope === 'user' ? `user-${name}` : `project-0-${basename(cwd)}-${name}`) &&
      'its switch') ||
    (listed.includes(name) && 'mcp-disabled.json');
}
