import type { Fields } from './wire/wire.js';

let api: typeof import('@opentelemetry/api') | undefined;

/** From now on, a server's spans become children of the gateway's, not of the client's. */
export async function loadTracing(): Promise<void> {
  api = await import('@opentelemetry/api');
}

/** Writes the active span into a request's `_meta`. Without tracing, the client's own keys stay. */
export function addTrace(meta: Fields): void {
  api?.propagation.inject(api.context.active(), meta);
}
