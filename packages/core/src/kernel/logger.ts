import type { Logger } from '../plugin/deck.ts';
import type { Secrets } from './secrets.ts';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;

/** The least severe level that is written. */
export type LogLevel = (typeof LEVELS)[number];

/** Where log lines go, and which. */
export interface LogOptions {
  level?: LogLevel;
  write?: (line: string) => void;
}

// A client that never reads our stderr must not make us hoard it.
const UNREAD_BYTES = 8 * 1024 * 1024;

let dropped = 0;

/** Writes whole lines to stderr. Those that nobody reads are dropped, and their number told later. */
export function writeLog(lines: string): void {
  if (process.stderr.writableLength >= UNREAD_BYTES) {
    dropped += lines.split('\n').length - 1;
    return;
  }
  if (dropped > 0) {
    const msg = 'Log lines were dropped, because stderr was not read';
    const line = { time: new Date().toISOString(), level: 'warn', msg, dropped };
    process.stderr.write(`${JSON.stringify(line)}\n`);
    dropped = 0;
  }
  process.stderr.write(lines);
}

/** A logger of JSON lines, each with `context` in it. */
export function createLogger(
  secrets: Secrets,
  { level: least = 'info', write = writeLog }: LogOptions,
  context: Record<string, unknown> = {},
): Logger {
  const at =
    (level: LogLevel): Logger[LogLevel] =>
    (msg, fields) => {
      if (LEVELS.indexOf(level) < LEVELS.indexOf(least)) return;
      const line = { time: new Date().toISOString(), level, msg, ...context };
      try {
        write(`${JSON.stringify({ ...line, ...fields }, secrets.replacer)}\n`);
      } catch {
        write(`${JSON.stringify({ ...line, fields: 'not JSON' }, secrets.replacer)}\n`);
      }
    };
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}
