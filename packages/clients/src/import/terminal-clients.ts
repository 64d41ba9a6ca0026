import { dirname, join } from 'node:path';
import { recordAt, valueAt } from '../values.ts';
import {
  type Place,
  type Refusal,
  nearestRule,
  readSettings,
  systemFolder,
  textsIn,
} from './client-state.ts';

const GEMINI_SYSTEM = {
  darwin: '/Library/Application Support/GeminiCli',
  win32: 'C:\\ProgramData\\gemini-cli',
  linux: '/etc/gemini-cli',
};

/** Reads Codex's refusals. It merges a project's entry over the user's of the same name. */
export function codexRefusal(userData: unknown, place: Place): Refusal {
  const projects = Object.entries(recordAt(userData, ['projects']));
  const untrusted = valueAt(nearestRule(projects, place), ['trust_level']) === 'untrusted';
  const permitted = valueAt(readSettings('/etc/codex/requirements.toml'), ['mcp_servers']);
  const inProject = place.scope === 'project';
  return (name) =>
    (inProject && untrusted && 'trust_level') ||
    (valueAt(userData, ['mcp_servers', name, 'enabled']) === false && 'enabled') ||
    (permitted !== undefined && !valueAt(permitted, [name]) && 'requirements.toml');
}

/** Reads Gemini CLI's refusals. It compares names without case or outer spaces. */
export function geminiRefusal(userFile: string, place: Place): Refusal {
  const { env, cwd, scope } = place;
  const layers = [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
      join(systemFolder(place, GEMINI_SYSTEM), 'settings.json'),
    userFile,
    join(cwd, '.gemini/settings.json'),
  ].map((path) => readSettings(path));
  const switches = readSettings(dirname(userFile), 'mcp-server-enablement.json');
  const folders = readSettings(
    env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(dirname(userFile), 'trustedFolders.json'),
  );
  const untrusted =
    scope === 'project' && nearestRule(Object.entries(folders), place) === 'DO_NOT_TRUST';
  const idOf = (name: string) => name.trim().toLowerCase();

  return (name) => {
    const isIn = (list: unknown) => textsIn(list).map(idOf).includes(idOf(name));
    for (const layer of layers) {
      const { allowed = layer.allowMCPServers, excluded = layer.excludeMCPServers } = recordAt(
        layer,
        ['mcp'],
      );
      if (isIn(excluded)) return 'mcp.excluded';
      if (allowed && !isIn(allowed)) return 'mcp.allowed';
      if (valueAt(layer, ['admin', 'mcp', 'enabled']) === false) return 'admin.mcp.enabled';
    }
    if (valueAt(switches, [idOf(name), 'enabled']) === false) return 'gemini mcp disable';
    return untrusted && 'trustedFolders.json';
  };
}
