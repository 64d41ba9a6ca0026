// What every client's reader needs: clients keep most of a user's refusals outside the server list.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Entry } from '../clients.ts';
import { Document } from '../edit/document.ts';
import type { Machine, Scope } from '../locations.ts';

/** Where `import` runs. */
export interface Place extends Machine {
  scope: Scope;
}

/** The setting by which the user turned a server off in the client, if one does. */
export type Refusal = (name: string, entry: Entry) => string | false | undefined;

/** A settings file's data. A missing file is empty; a broken one is an error, as it may hold a refusal. */
export const readSettings = (...path: string[]) =>
  new Document(join(...path), path.at(-1)?.endsWith('.toml') ? 'toml' : 'json').data;

/** The texts in a setting that should be a list of them. */
export const textsIn = (value: unknown): string[] =>
  [value].flat().filter((one) => typeof one === 'string');

/** The folder for an administrator's settings, which clients name differently on each system. */
export function systemFolder(
  { platform }: Machine,
  paths: Record<'darwin' | 'win32' | 'linux', string>,
) {
  return platform === 'darwin' || platform === 'win32' ? paths[platform] : paths.linux;
}

/** One spelling of a folder. Windows has many: `C:\x`, `c:/x`, `\\?\C:\x` and Git Bash's `/c/x`. */
export function folderKey(path: string, { platform }: Pick<Machine, 'platform'>): string {
  const real = (existsSync(path) ? realpathSync(path) : path).normalize();
  if (platform !== 'win32') return real.replace(/\/*$/, '/');
  return real
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\//, '')
    .replace(/^\/([a-z])(?=\/|$)/i, '$1:')
    .replace(/\/*$/, '/')
    .toLowerCase();
}

/** The root of the git repository that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** Of rules by folder, the one for the working directory: its own, or its nearest ancestor's. */
export function nearestRule<Rule>(rules: [string, Rule][], place: Place): Rule | undefined {
  const here = folderKey(place.cwd, place);
  return rules
    .map(([folder, rule]) => ({ key: folderKey(folder, place), rule }))
    .filter(({ key }) => here.startsWith(key))
    .sort((a, b) => b.key.length - a.key.length)[0]?.rule;
}
