import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import type { ClientId } from './clients.ts';

/** Whether a config is the user's own, or belongs to the project in the working directory. */
export type Scope = 'user' | 'project';

/** What decides where a client keeps its files. */
export interface Machine {
  platform: NodeJS.Platform;
  env: Record<string, string | undefined>;
  home: string;
  cwd: string;
  exists(path: string): boolean;
}

/** The machine that this process runs on. */
export const thisMachine = (): Machine => ({
  platform: process.platform,
  env: process.env,
  home: homedir(),
  cwd: process.cwd(),
  exists: existsSync,
});

const IN_PROJECT: Partial<Record<ClientId, string>> = {
  'claude-code': '.mcp.json',
  cursor: '.cursor/mcp.json',
  vscode: '.vscode/mcp.json',
  codex: '.codex/config.toml',
  gemini: '.gemini/settings.json',
};

// The Microsoft Store's build of Claude Desktop has its own copy of the roaming folder.
const CLAUDE_MSIX = 'Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude';

/** The folder in which desktop programs keep their settings. */
export function appsFolder({ platform, env, home }: Machine): string {
  if (platform === 'win32') return env.APPDATA || win32.join(home, 'AppData/Roaming');
  if (platform === 'darwin') return posix.join(home, 'Library/Application Support');
  return env.XDG_CONFIG_HOME || posix.join(home, '.config');
}

/** The file in which a client keeps its servers, or `undefined` if it has no such scope. */
export function configPath(id: ClientId, scope: Scope, machine = thisMachine()) {
  const { platform, env, home, cwd } = machine;
  const path = platform === 'win32' ? win32 : posix;
  if (scope === 'project') return IN_PROJECT[id] && path.join(cwd, IN_PROJECT[id]);

  const apps = appsFolder(machine);
  const msix = path.join(env.LOCALAPPDATA || path.join(home, 'AppData/Local'), CLAUDE_MSIX);
  const desktop = platform === 'win32' && machine.exists(msix) ? msix : path.join(apps, 'Claude');

  const parts: Record<ClientId, string[]> = {
    'claude-desktop': [desktop, 'claude_desktop_config.json'],
    'claude-code': [env.CLAUDE_CONFIG_DIR || home, '.claude.json'],
    cursor: [home, '.cursor/mcp.json'],
    vscode: [apps, 'Code/User/mcp.json'],
    codex: [env.CODEX_HOME || path.join(home, '.codex'), 'config.toml'],
    gemini: [env.GEMINI_CLI_HOME || home, '.gemini/settings.json'],
  };
  return path.join(...parts[id]);
}
