import { LOCAL_CALLER } from '../kernel/kernel.ts';
import type { Caller } from '../plugin/call.ts';
import type { Binding } from '../protocol/binding.ts';
import type { HttpServing } from '../transport/http/server.ts';
import type { HttpOptions } from '../transport/http/settings.ts';
import { StdioTransport } from '../transport/stdio.ts';
import { reserveStdout } from './stdout.ts';
import { tokenOf } from './flags.ts';

/** A running server. */
export interface Serving {
  /** Absent over stdio. */
  http?: HttpServing;
  /** Lets running calls finish, then closes the transport and the plugins. */
  close(): Promise<void>;
  /** Settles when it has closed, for whatever reason. */
  closed: Promise<void>;
}

// A plugin's `onClose` that hangs must not keep the process.
const CLOSE_MS = 5000;

/** Serves HTTP if there are options for it, else stdio to `caller`. */
export async function serve(
  binding: Binding,
  options?: HttpOptions,
  caller: Caller = LOCAL_CALLER,
): Promise<Serving> {
  const { kernel } = binding;
  const within = (ms: number, work: Promise<unknown>) =>
    new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, ms);
      void work.then(() => resolve(clearTimeout(timer)));
    });
  const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
  let http: HttpServing | undefined;
  let transportClosed: Promise<void>;

  if (options) {
    const { serveHttp } = await import('../transport/http/server.ts');
    const { requireToken } = await import('../transport/http/guard.ts');
    const token = tokenOf(kernel);
    const authenticate = options.authenticate ?? (token ? requireToken(token) : undefined);
    const listening = (http = await serveHttp(binding, { ...options, authenticate }));
    transportClosed = stopped.then(() => listening.close());
  } else {
    // Lets the catalog announce the plugins' loading first, or an early client would hear of it.
    await new Promise((resolve) => setImmediate(resolve));
    const transport = new StdioTransport(binding, caller, process.stdin, reserveStdout());
    kernel.stdioClients.add(transport.connection);
    const drained = stopped.then(() => {
      transport.stopReading();
      return within(kernel.limits.shutdownSeconds * 1000, transport.finished);
    });
    transportClosed = Promise.race([transport.finished, drained]).then(() => transport.close());
  }

  const closed = transportClosed.then(() =>
    within(CLOSE_MS, Promise.all([binding.tasks.close(), kernel.close()])),
  );
  return {
    http,
    closed,
    close() {
      stop();
      return closed;
    },
  };
}
