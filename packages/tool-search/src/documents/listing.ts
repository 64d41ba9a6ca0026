import { ToolError } from '@plugdeck/core';
import type { Folders } from './folders.ts';
import type { Listing, Scope } from './jobs.ts';

const MAX_FILES = 200;
// An answer holds the names twice, as text and as data.
const MAX_CHARACTERS = 10_000;

/** One page of the documents in a scope, by name. */
export function listingOf(folders: Folders, scope: Scope | undefined, offset: number): Listing {
  const all = [...folders.files.values()].filter(({ path }) => !scope || scope(path));
  const total = all.length;
  if (offset > 0 && offset >= total) {
    throw new ToolError(`offset ${offset} is past the end: there are ${total} documents.`);
  }
  let room = MAX_CHARACTERS;
  const documents = all
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .slice(offset, offset + MAX_FILES)
    .filter(({ name }) => (room -= name.length) >= 0)
    .map(({ name, size, modifiedMs }) => ({
      path: name,
      bytes: size,
      modified: new Date(modifiedMs).toISOString().replace(/\.\d+/, ''),
    }));
  const end = offset + documents.length;
  return {
    documents,
    total,
    nextOffset: end < total ? end : undefined,
    skipped: folders.skipped(scope),
    problems: folders.problems(scope).slice(0, 3),
  };
}
