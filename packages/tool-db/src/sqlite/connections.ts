import { statSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { ToolError } from '@plugdeck/core/worker';
import { SAMPLE_SHOP } from './sample.ts';

// Views and triggers in existing files write strings in double quotes, as most builds allow.
const OPTIONS = { timeout: 5000, defensive: true, enableDoubleQuotedStringLiterals: true };

/** Differs once the file was written to or replaced. */
function versionOf(path: string) {
  const file = statSync(path, { throwIfNoEntry: false });
  if (file?.isFile()) return [path, file.ino, file.size, file.mtimeMs].join();
  // SQLite would create it.
  throw new ToolError(`There is no SQLite file at ${path}. Check the source's url.`);
}

function openSample() {
  const db = new DatabaseSync(':memory:', OPTIONS);
  db.exec(`${SAMPLE_SHOP}; PRAGMA query_only = ON`);
  return db;
}

let reader: { version?: string; db: DatabaseSync } | undefined;

/**
 * A read-only connection to the file, or to the sample. It is kept, because a new one parses the
 * whole schema again; its authorizer admits nothing that could leave state on it.
 */
export function readerOf(path: string | undefined): DatabaseSync {
  const version = path && versionOf(path);
  if (reader && reader.version === version) return reader.db;
  reader?.db.close();
  reader = undefined;
  const db = path ? new DatabaseSync(path, { ...OPTIONS, readOnly: true }) : openSample();
  reader = { version, db };
  return db;
}

/** A new connection that may write. Closing it rolls back what was not committed. */
export function openForWriting(path: string): DatabaseSync {
  versionOf(path);
  return new DatabaseSync(path, OPTIONS);
}
