import type { Kernel } from '../kernel/kernel.ts';
import { Secrets } from '../kernel/secrets.ts';
import { StartupError } from '../kernel/startup-error.ts';
import { isToolError } from '../plugin/tool-error.ts';
import type { Serving } from './serve.ts';
import { reserveStdout } from './stdout.ts';

const STALLED =
  "Stopped at a promise that nothing can settle. Look at what a plugin's module or register awaits.";

// After a signal, how long unread output or a program's own timers may keep the process.
const LINGER_MS = 2000;

/** Exits once all output is written. A plugin's forgotten timer must not keep the process. */
export async function exit(status = Number(process.exitCode ?? 0)): Promise<never> {
  await new Promise<void>((resolve) => reserveStdout().write('', resolve));
  // Some clients pipe stderr and never read it.
  await new Promise((resolve) => {
    process.stderr.write('', resolve);
    setTimeout(resolve, 1000);
  });
  process.exit(status);
}

/** Runs a bin. A mistake of the user's is one line on stderr, and a fault of ours has its stack. */
export async function main(
  name: string,
  run: (secrets: Secrets) => Promise<unknown>,
): Promise<void> {
  const secrets = new Secrets();
  const die = (error: unknown) => {
    const said =
      error instanceof Error ? (isToolError(error) ? error.message : error.stack) : error;
    process.stderr.write(`${name}: ${secrets.redact(String(said))}\n`);
    return exit(1);
  };
  reserveStdout();
  process.on('uncaughtException', (error) => void die(error));
  // Node would exit without a word.
  process.once('beforeExit', () => void die(new StartupError(STALLED)));
  await run(secrets).then(() => exit(), die);
}

/** Serves until stdin ends or a signal comes. A second signal does not wait for running calls. */
export async function closeOnSignal(serving: Serving): Promise<void> {
  let signalled = 0;
  const onSignal = (signal: NodeJS.Signals) => {
    // npm and the terminal both deliver one Ctrl+C, moments apart.
    if (signalled && performance.now() - signalled > 500) process.exit(1);
    signalled ||= performance.now();
    // Listening took away the signal's own effect, unless the program has its own plan for it.
    const alone = process.listenerCount(signal) === 1;
    void serving.close().then(() => alone && setTimeout(() => process.exit(), LINGER_MS).unref());
  };
  process.prependListener('SIGTERM', onSignal).prependListener('SIGINT', onSignal);
  await serving.closed;
  process.off('SIGTERM', onSignal).off('SIGINT', onSignal);
}

/** The same for a bin, whose process runs nothing but the server. */
export async function untilStopped(kernel: Kernel, serving: Serving): Promise<void> {
  // One plugin's stray promise must not end every other plugin's calls.
  const onRejection = (error: unknown) => kernel.log.error('Unhandled rejection', { error });
  process.on('unhandledRejection', onRejection);
  await closeOnSignal(serving);
  process.off('unhandledRejection', onRejection);
}
