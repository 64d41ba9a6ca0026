import { isDeepStrictEqual } from 'node:util';
import { join } from 'node:path';
import { glob, isRecord } from '@plugdeck/core/host';
import type { Entry } from '../clients.ts';
import type { Machine } from '../locations.ts';
import { wordsOf } from '../recognise.ts';
import { recordAt, valueAt } from '../values.ts';
import {
  type Place,
  type Refusal,
  folderKey,
  readSettings,
  repositoryOf,
  systemFolder,
  textsIn,
} from './client-state.ts';

const MANAGED = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
  linux: '/etc/claude-code',
};

/** The records that `~/.claude.json` has for this folder or its repository, under any spelling. */
export function projectRecords(userData: unknown, machine: Machine): Record<string, unknown>[] {
  const here = [machine.cwd, repositoryOf(machine.cwd) ?? machine.cwd].map((one) =>
    folderKey(one, machine),
  );
  return Object.entries(recordAt(userData, ['projects']))
    .filter(([folder]) => here.includes(folderKey(folder, machine)))
    .map(([, record]) => recordAt(record, []));
}

/** A server's name as it stands in Claude Code's tool names. */
const toolSafe = (name: string) => name.replace(/[^\w-]/g, '_');

/** Whether an item of `allowedMcpServers` or `deniedMcpServers` names a server. */
const names = (name: string, entry: Entry) => (rule: unknown) =>
  isRecord(rule) &&
  (rule.serverName === name ||
    isDeepStrictEqual(rule.serverCommand, wordsOf(entry)) ||
    textsIn(rule.serverUrl).some((pattern) => textsIn(entry.url).some(glob(pattern))));

/** Reads Claude Code's refusals of servers, and of single tools. */
export function claudeCodeState(userData: unknown, place: Place) {
  const { env, home, cwd, scope } = place;
  const layers = [
    readSettings(systemFolder(place, MANAGED), 'managed-settings.json'),
    readSettings(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...[...new Set([cwd, repositoryOf(cwd) ?? cwd])].flatMap((folder) => [
      readSettings(folder, '.claude/settings.json'),
      readSettings(folder, '.claude/settings.local.json'),
    ]),
    recordAt(userData, []),
    ...projectRecords(userData, place),
  ];
  const all = (...path: string[]) => layers.flatMap((layer) => valueAt(layer, path) ?? []);
  const lists = (key: string, name: string) =>
    textsIn(all(key)).map(toolSafe).includes(toolSafe(name)) && key;
  const denials = textsIn(all('permissions', 'deny'));

  const refusal: Refusal = (name, entry) =>
    (scope === 'project' && lists('disabledMcpjsonServers', name)) ||
    lists('disabledMcpServers', name) ||
    (all('deniedMcpServers').some(names(name, entry)) && 'deniedMcpServers') ||
    (layers.some((layer) => layer.allowedMcpServers) &&
      !all('allowedMcpServers').some(names(name, entry)) &&
      'allowedMcpServers') ||
    (denials.some((rule) =>
      ['', '__*'].some((end) => glob(rule)(`mcp__${toolSafe(name)}${end}`)),
    ) &&
      'permissions.deny');

  const deniedTools = (name: string) => {
    const prefix = `mcp__${toolSafe(name)}__`;
    return denials
      .filter((rule) => rule.startsWith(prefix))
      .map((rule) => rule.slice(prefix.length));
  };
  return { refusal, deniedTools };
}
