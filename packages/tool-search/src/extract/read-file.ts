import { closeSync, constants, fstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { ToolError } from '@plugdeck/core/worker';
import { type Format, isPlain } from './jobs.ts';

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
const FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** The bytes of a regular file, unless a link has taken its place or a parent's since the scan. */
export function readListedFile(path: string, format: Format): Buffer {
  const megabytes = isPlain(format) || format === 'html' ? 10 : 50;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, FLAGS);
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || realpathSync.native(path) !== path) {
      throw new ToolError('It is no longer a regular file.');
    }
    if (stats.size > megabytes * 1e6) throw new ToolError(`It is over ${megabytes} MB.`);
    return readFileSync(descriptor);
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    throw new ToolError(`It cannot be opened (${String(error.code)}).`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
