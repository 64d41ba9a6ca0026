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
let failed = false;

/**
 * Writes whole lines to stderr. Those that nobody reads, or that a full disk refuses, are dropped,
 * and their number is logged once writing works again.
 */
export function writeLog(lines: string): void {
  const earlier = dropped;
  const drop = () => (dropped += earlier + lines.split('\n').length - 1);
  dropped = 0;
  if (process.stderr.writableLength >= UNREAD_BYTES) return void drop();
  process.stderr.write(earlier > 0 ? droppedNotice(earlier) + lines : lines, (error) => {
    failed = Boolean(error);
    if (error) drop();
  });
}

function droppedNotice(count: number) {
  const cause = failed ? 'could not be written, as on a full disk' : 'was not read';
  const msg = `Log lines were dropped, because stderr ${cause}`;
  const line = { time: new Date().toISOString(), level: 'warn', msg, dropped: count };
  // The last write before a failure may have ended in the middle of a line.
  return `${failed ? '\n' : ''}${JSON.stringify(line)}\n`;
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
