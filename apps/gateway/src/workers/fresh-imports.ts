// Module hooks for `--watch`. Node never forgets a module, so each load of a local plugin has a
// number in its URL. This passes the number on to the plugin's own files, and reports them.
import type { InitializeHook, ResolveHook } from 'node:module';
import type { MessagePort } from 'node:worker_threads';

let port: MessagePort;

export const initialize: InitializeHook<MessagePort> = (given) => void (port = given);

export const resolve: ResolveHook = async (specifier, context, next) => {
  const load = /\?plugdeck=(\d+)$/.exec(context.parentURL ?? '')?.[1];
  if (!load || !/^[.#]/.test(specifier)) return next(specifier, context);
  // Reported first, so that a file which is still missing is watched too.
  if (specifier.startsWith('.'))
    port.postMessage([load, new URL(specifier, context.parentURL).href]);
  const resolved = await next(specifier, context);
  if (!resolved.url.startsWith('file:') || resolved.url.includes('?')) return resolved;
  port.postMessage([load, resolved.url]);
  return { ...resolved, url: `${resolved.url}?plugdeck=${load}` };
};
