import { Binding, type HttpOptions, type Serving, serve } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.js';

/** Serves a gateway under its access rules: over HTTP if there are options for it, else stdio. */
export async function serveGuarded(
  gateway: Gateway,
  options: HttpOptions | undefined,
  profile?: string,
): Promise<Serving> {
  const binding = new Binding(gateway.kernel);
  if (!options && profile === undefined) return serve(binding);
  const { access, follow } = (await import('./start.js')).startAccess(gateway, profile);
  if (!options) return serve(binding, undefined, access.anonymous());
  const serving = await serve(binding, {
    ...options,
    authenticate: (request) => access.authenticate(request),
    guarded: () => access.on,
  });
  if (serving.http) void serving.closed.then(follow(serving.http));
  return serving;
}
