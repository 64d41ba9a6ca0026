import { messageOf } from '@plugdeck/core';
import { StartupError } from '@plugdeck/core/host';

/** The error for a file that could not be written, and that therefore is as it was. */
export function cannotWrite(path: string, error: unknown): StartupError {
  const full =
    error instanceof Error && 'code' in error && ['ENOSPC', 'EDQUOT'].includes(String(error.code));
  const cause = full
    ? 'The disk is full. Nothing was changed: make room, and run this again.'
    : messageOf(error);
  return new StartupError(`Cannot write ${path}. ${cause}`);
}
