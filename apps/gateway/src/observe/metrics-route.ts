import type { IncomingMessage } from 'node:http';
import type { HttpError, Route } from '@plugdeck/core/host';
import type { Registry } from 'prom-client';
import { isAdmin } from '../access/callers.ts';
import type { Gauges } from './metrics.ts';
import type { Tally } from './tally.ts';

/** `/metrics`. It is for administrators, since its labels name what other profiles cannot see. */
export function metricsRoute(
  tally: Tally,
  gauges: Gauges,
  notAdmin: (request: IncomingMessage) => HttpError,
): Route {
  let loading: Promise<Registry> | undefined;
  return {
    path: '/metrics',
    methods: ['GET', 'HEAD'],
    async handle(request, response, caller) {
      if (!isAdmin(caller)) throw notAdmin(request);
      loading ??= import('./metrics.ts').then((one) => one.createRegistry(tally, gauges));
      const registry = await loading;
      const text = await registry.metrics();
      response.writeHead(200, {
        'content-type': registry.contentType,
        'cache-control': 'no-store',
      });
      response.end(text);
    },
  };
}
