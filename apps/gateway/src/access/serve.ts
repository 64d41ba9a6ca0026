import { Binding, DiskStorage, type HttpOptions, type Serving, serve } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import { startObserving } from '../observe/start.ts';
import { identify } from './identify.ts';

// Enough for a server that is installed. One that hangs must not hold the built-in tools for long.
const HANDSHAKE_MS = 2000;

/** Serves a gateway under its access rules: over HTTP if there are options for it, else stdio. */
export async function serveGuarded(
  gateway: Gateway,
  options: HttpOptions | undefined,
  profile?: string,
): Promise<Serving> {
  const { kernel, config } = gateway;
  const observing = await startObserving(kernel, config.log);
  // The one client on stdio connects at once, and its handshake alone can carry instructions.
  if (!options) await gateway.upstreams.started(HANDSHAKE_MS);
  const serving = options
    ? await (await import('./serve-http.ts')).serveHttp(gateway, options, profile, observing.audit)
    : await serveStdio(gateway, profile);
  const closed = serving.closed.then(() => observing.stop());
  return { ...serving, closed, close: () => serving.close().then(() => closed) };
}

async function serveStdio(gateway: Gateway, profile?: string) {
  const storage = new DiskStorage(gateway.file.path);
  const binding = new Binding(gateway.kernel, { storage, identify });
  return serve(binding, undefined, await callerOnStdio(gateway, profile));
}

async function callerOnStdio(gateway: Gateway, profile?: string) {
  if (profile === undefined) return undefined;
  return (await import('./start.ts'))
    .startAccess(gateway, profile)
    .access.anonymous({ local: true });
}
