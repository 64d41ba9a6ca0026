import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Where the servers of one test file, script or benchmark keep their state, in place of the user's folder. */
export const DATA_HOME = join(tmpdir(), `plugdeck-data-${randomUUID()}`);

/** Deletes that folder. */
export const removeDataHome = () =>
  rmSync(DATA_HOME, { recursive: true, force: true, maxRetries: 3 });

process.once('exit', removeDataHome);
