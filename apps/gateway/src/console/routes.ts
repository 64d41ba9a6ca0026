import { clientSnippets } from '@plugdeck/clients/snippets';
import type { Caller } from '@plugdeck/core';
import { ANONYMOUS, HttpError, type Route, notFound } from '@plugdeck/core/host';
import type { CallerLogins } from '@plugdeck/upstream/caller-logins';
import { reaches } from '../access/callers.ts';
import { isAdmin } from '../access/index.ts';
import type { Gateway } from '../gateway.ts';
import { activityStreams } from './activity.ts';
import type { Ownership, Session, Setup } from './api.ts';
import { connectionRoutes } from './connections.ts';
import { sendFile } from './files.ts';
import { json, route, urlOf } from './json-route.ts';
import { RecentCalls } from './recent-calls.ts';
import { runOnce } from './run-once.ts';
import { Health } from './status.ts';
import { type TaskList, cancelTask, listTasks } from './tasks.ts';

function requireAdmin(caller: Caller) {
  if (!isAdmin(caller)) throw new HttpError(403, 'This needs a profile with "admin": true.');
}

/**
 * The console's page, and the few things that it needs and MCP does not offer. `guarded` says
 * whether credentials are asked for at this moment.
 */
export function consoleRoutes(
  gateway: Gateway,
  guarded: () => boolean,
  tasks: TaskList,
  logins: CallerLogins,
): Route[] {
  const { kernel } = gateway;
  const recent = new RecentCalls();
  const health = new Health(gateway, recent);
  const stream = activityStreams(recent, kernel.secrets);
  const once = runOnce(kernel.handles.part());
  kernel.callListeners.add(recent.record);
  const isNamed = (caller: Caller) => caller.id !== ANONYMOUS.id;

  return [
    ...['/', '/console/:file'].map((path): Route => ({
      open: true,
      path,
      methods: ['GET', 'HEAD', 'POST'],
      handle(request, response) {
        // Most often a client that was given the server's address without its path.
        if (request.method === 'POST') throw notFound();
        return sendFile(urlOf(request).pathname, request, response);
      },
    })),
    // Only a hint, which spares the page a request that is sure to be refused.
    { ...json('GET', 'guarded', guarded), open: true },
    json('GET', 'session', (caller): Session => {
      // Added only now, so that it costs nothing where no one opens the console.
      kernel.middleware.add(once);
      return {
        version: kernel.info.version,
        caller: isNamed(caller) ? caller.id : undefined,
        admin: isAdmin(caller),
        signsIn: gateway.upstreams.perCaller().some((server) => reaches(caller, ...server)),
        startedAt: performance.timeOrigin,
        questionSeconds: kernel.limits.questionSeconds,
      };
    }),
    json('GET', 'owners', (caller): Ownership[] =>
      kernel.catalog.visibleTo(caller).entries.map((entry) => ({
        kind: entry.kind,
        name: entry.name,
        plugin: entry.plugin,
        ...(entry.kind === 'tool' && { keywords: entry.keywords, markdown: entry.markdown }),
      })),
    ),
    json('GET', 'resource-owner', (caller, request) => {
      const uri = urlOf(request).searchParams.get('uri') ?? '';
      return kernel.catalog.visibleTo(caller).find('resource', uri)?.entry.plugin ?? null;
    }),
    json('GET', 'setup', (caller, request): Setup => {
      // Only the browser knows by which address it came, through whatever proxy.
      const base = gateway.config.http.publicUrl ?? urlOf(request).searchParams.get('url') ?? '';
      if (!URL.canParse(base)) throw new HttpError(400, 'Pass the endpoint as ?url=.');
      const url = base.replace(/(?:\/mcp)?\/?$/, '/mcp');
      return { url, snippets: clientSnippets({ url, token: isNamed(caller) }) };
    }),
    json('GET', 'status', (caller) => {
      requireAdmin(caller);
      return health.status();
    }),
    json('POST', 'checks', (caller) => {
      requireAdmin(caller);
      return health.check();
    }),
    json('GET', 'tasks', (caller) => listTasks(caller, tasks)),
    json('POST', 'tasks/cancel', (caller, request) =>
      cancelTask(caller, tasks, urlOf(request).searchParams.get('id')),
    ),
    route('GET', 'activity', (_, response, caller) => stream(response, caller)),
    ...connectionRoutes(gateway, logins),
  ];
}
