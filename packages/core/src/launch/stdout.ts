import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

// Kept on the process, since a plugin may bring its own copy of this module.
const RESERVED = Symbol.for('plugdeck.stdout');
const FD_WRITERS = [
  'write',
  'writeSync',
  'writev',
  'writevSync',
  'writeFileSync',
  'appendFileSync',
] as const;

/** The real stdout. */
export interface Stdout {
  write(text: string, done?: () => void): boolean;
  on(event: 'drain' | 'error', listener: () => void): unknown;
}

/**
 * Sends all that this process prints from now on to stderr, and returns the only way to stdout. One
 * stray line there would break a client, so call it before any plugin is imported.
 */
export function reserveStdout(): Stdout {
  const reserved: Stdout | undefined = Reflect.get(process, RESERVED);
  if (reserved) return reserved;
  const { stdout, stderr } = process;
  const real = { write: stdout.write.bind(stdout), on: stdout.on.bind(stdout) };
  // A reader that has gone, such as `head`, is no reason to crash.
  for (const stream of [stdout, stderr]) stream.on('error', () => {});
  stdout.write = stderr.write.bind(stderr);
  // Loggers such as pino write to the descriptor itself.
  for (const name of FD_WRITERS) {
    const original = fs[name];
    const redirected = (fd: unknown, ...rest: unknown[]): unknown =>
      Reflect.apply(original, fs, [fd === 1 ? 2 : fd, ...rest]);
    Reflect.set(
      fs,
      name,
      Object.defineProperties(redirected, Object.getOwnPropertyDescriptors(original)),
    );
  }
  syncBuiltinESMExports();
  Reflect.set(process, RESERVED, real);
  return real;
}
