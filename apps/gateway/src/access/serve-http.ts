import { Binding, DiskStorage, type HttpOptions, type Serving, serve } from '@plugdeck/core/host';
import type { Gateway } from '../gateway.ts';
import type { Audit } from '../observe/audit.ts';
import { metricsRoute } from '../observe/metrics-route.ts';
import { Tally } from '../observe/tally.ts';
import { startCallerLogins } from './caller-logins.ts';
import { Refusal } from './challenge.ts';
import { identify } from './identify.ts';
import { startAccess } from './start.ts';

/** Serves a gateway over HTTP with its keys, metrics and, if `redis` is set, its replicas. */
export async function serveHttp(
  gateway: Gateway,
  options: HttpOptions,
  profile?: string,
  audit?: Audit,
): Promise<Serving> {
  const { kernel, config } = gateway;
  const cluster = config.redis
    ? await (
        await import('../cluster/cluster.ts')
      ).joinCluster(kernel, config.redis, config.cluster)
    : undefined;
  const { access, enforce } = startAccess(gateway, profile, cluster?.count);
  const storage = cluster?.storage ?? new DiskStorage(gateway.file.path);
  const binding = new Binding(kernel, {
    stateKey: cluster?.stateKey,
    storage,
    identify,
    isAlive: cluster?.isAlive,
  });
  const tasks = cluster?.shareTasks(binding.tasks) ?? binding.tasks;
  const tally = new Tally();
  kernel.callListeners.add(tally.call);
  const gauges = {
    plugdeck_calls_running: { help: 'Calls in progress.', read: () => kernel.running.size },
    plugdeck_sessions: { help: 'Open 2025 sessions.', read: () => serving.http?.sessions() ?? 0 },
    plugdeck_tasks_running: { help: 'Tasks that have not ended.', read: () => binding.tasks.size },
    ...cluster?.gauges,
  };

  const logins = startCallerLogins(gateway, {
    storage,
    exclusively: cluster?.exclusively,
    options,
    listening: () => serving.http?.url ?? '',
  });
  const pages = config.console
    ? (await import('../console/routes.ts')).consoleRoutes(gateway, () => access.on, tasks, logins)
    : [];

  const serving: Serving = await serve(binding, {
    ...options,
    authenticate: (request) => access.authenticate(request),
    guarded: () => access.on,
    replicas: cluster?.replicas,
    routes: [
      access.challenges.route,
      metricsRoute(tally, gauges, (request) => access.challenges.notAdmin(request)),
      ...pages,
    ],
    onRefusal(request, error, caller) {
      tally.refusal(error.status);
      audit?.refusal(
        request,
        error,
        caller ?? (error instanceof Refusal ? error.caller : undefined),
      );
    },
  });
  if (serving.http) {
    void serving.closed.then(enforce(serving.http, logins)).then(() => cluster?.close());
    await cluster?.register(serving.http.url);
  }
  return serving;
}
