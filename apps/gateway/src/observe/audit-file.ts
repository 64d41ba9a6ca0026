import { appendFileSync } from 'node:fs';
import { type Logger, messageOf } from '@plugdeck/core';
import { StartupError, writeLog } from '@plugdeck/core/host';

/**
 * Writes audit lines to a file. It is opened anew for each batch, so logrotate may move or truncate
 * it at any time, and needs to send no signal. Lines that cannot be written go to stderr.
 */
export function auditFile(path: string, log: Logger): (lines: string) => void {
  const append = (lines: string) => appendFileSync(path, lines, { mode: 0o600 });
  try {
    append('');
  } catch (error) {
    throw new StartupError(`"log.auditFile": cannot write ${path}. ${messageOf(error)}`);
  }
  let failing = false;
  return (lines) => {
    try {
      append(lines);
      failing = false;
    } catch (error) {
      if (!failing)
        log.error(`Cannot write ${path}, so audit lines go to stderr. ${messageOf(error)}`);
      failing = true;
      writeLog(lines);
    }
  };
}
