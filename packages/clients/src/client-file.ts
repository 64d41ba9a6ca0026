import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { didYouMean } from '@plugdeck/core';
import { StartupError } from '@plugdeck/core/host';
import { CLIENTS, CLIENT_IDS, type ClientId } from './clients.ts';
import { Document } from './edit/document.ts';
import { dataFolder } from './launcher.ts';
import { type Machine, type Scope, configPath } from './locations.ts';

/** The client that a person named. */
export function clientNamed(name: string): ClientId {
  const id = CLIENT_IDS.find((one) => one === name.toLowerCase());
  if (id) return id;
  throw new StartupError(
    `Unknown client "${name}".${didYouMean(name, CLIENT_IDS)} Choose from: ${CLIENT_IDS.join(', ')}.`,
  );
}

/** Reads a client's config. */
export function openClientFile(id: ClientId, scope: Scope, machine?: Machine): Document {
  const path = configPath(id, scope, machine);
  if (path) return new Document(path, CLIENTS[id].format);
  throw new StartupError(`${CLIENTS[id].title} has no project scope. Leave out --scope.`);
}

/** Saves a client's config. A project's backup stays out of the project, where git would find it. */
export function saveClientFile(file: Document, scope: Scope) {
  if (scope === 'user') return file.save();
  const project = hash('sha256', file.path).slice(0, 12);
  return file.save(join(dataFolder(), 'backups', `${project}-${basename(file.path)}.bak`));
}

/** Why a client would reject a file that Plugdeck can read, if it would. */
export function strictnessProblem(id: ClientId, { path, bom, text }: Document): string | undefined {
  if (!CLIENTS[id].strict || text.trim() === '') return undefined;
  try {
    return void JSON.parse((bom ? '\uFEFF' : '') + text);
  } catch {
    const what = bom ? 'a byte order mark' : 'a comment or a trailing comma';
    return `${CLIENTS[id].title} reads only plain JSON, and ${path} has ${what}.`;
  }
}
