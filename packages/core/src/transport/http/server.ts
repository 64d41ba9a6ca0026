import { once } from 'node:events';
import { type IncomingMessage, type Server, type ServerResponse, createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { type HttpBindings, getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { Hono } from 'hono';
import { ANONYMOUS } from '../../kernel/kernel.ts';
import { StartupError } from '../../kernel/startup-error.ts';
import type { Caller } from '../../plugin/call.ts';
import { messageOf } from '../../plugin/tool-error.ts';
import type { Binding } from '../../protocol/binding.ts';
import { BadMessage, errorResponse } from '../message.ts';
import { createEndpoint } from './endpoint.ts';
import { createGuard } from './guard.ts';
import { HttpError, notFound, sendJson } from './respond.ts';
import type { HttpOptions, Route } from './settings.ts';
import { Shutdown } from './shutdown.ts';

/** A server that is listening. */
export interface HttpServing {
  /** The address of `/mcp`. */
  url: string;
  /** How many 2025 sessions are open. */
  sessions(): number;
  /** Ends the sessions, streams and calls of the callers that `which` picks. */
  disconnect(which: (caller: Caller) => boolean): void;
  /** Ends a caller's stored sessions, which no process has served since a restart. */
  revokeStored(caller: Caller): void;
  /** Ends only those callers' lasting streams. A client opens those again, with the credentials it has then. */
  endStreams(which: (caller: Caller) => boolean): void;
  /** Lets running calls finish, for at most `limits.shutdownSeconds`, then stops. */
  close(): Promise<void>;
}

// JSON-RPC's code for an error of the server's own.
const SERVER_ERROR = -32_000;

const PROBE = /^\/(?:health|ready)\/?(?:\?|$)/;

/** Serves Streamable HTTP on `/mcp`, with `/health`, `/ready` and the given routes. */
export async function serveHttp(binding: Binding, options: HttpOptions): Promise<HttpServing> {
  const { kernel } = binding;
  const { host = '127.0.0.1', port = 3001, authenticate, routes = [] } = options;
  const guard = createGuard({ ...options, host });
  const endpoint = createEndpoint(binding, options);
  const open = new Map<ServerResponse, Caller>();
  // Outlives a proxy's idle connections (commonly 60 s), or it would reuse one as we close it.
  const server = createServer({ keepAliveTimeout: 75_000, requestTimeout: 60_000 });
  const shutdown = new Shutdown(kernel, server, endpoint, options.replicas);

  async function serve(route: Route, request: IncomingMessage, response: ServerResponse) {
    const caller = authenticate && !route.open ? await authenticate(request) : ANONYMOUS;
    if (response.destroyed) return;
    open.set(response, caller);
    response.on('close', () => open.delete(response));
    if (route.methods?.includes(request.method ?? '') === false) {
      const allow = route.methods.join(', ');
      throw new HttpError(405, `This path takes only ${allow}.`, { allow });
    }
    await route.handle(request, response, caller);
  }

  function fail(request: IncomingMessage, response: ServerResponse, error: unknown) {
    const known = error instanceof HttpError || error instanceof BadMessage;
    if (!known) kernel.log.error('An HTTP request failed', { error });
    if (response.headersSent) return void response.destroy();
    if (error instanceof BadMessage) return sendJson(response, 400, errorResponse(error, error.id));
    if (error instanceof HttpError) {
      options.onRefusal?.(request, error, open.get(response));
      const body = errorResponse({ code: SERVER_ERROR, message: error.message });
      return sendJson(response, error.status, body, error.headers);
    }
    const code = ProtocolErrorCode.InternalError;
    sendJson(response, 500, errorResponse({ code, message: 'Internal error.' }));
  }

  const probe = (path: string, status: () => string): Route => ({
    path,
    open: true,
    handle: (_, response) =>
      sendJson(response, /^(?:ok|ready)$/.test(status()) ? 200 : 503, { status: status() }),
  });
  const probes = [
    probe('/health', () => 'ok'),
    probe('/ready', () =>
      kernel.registry.filling ? 'starting' : shutdown.ready ? 'ready' : 'shutting down',
    ),
  ];

  // Handlers write to Node's response themselves: a web stream would hide how much is unread.
  const app = new Hono<{ Bindings: HttpBindings }>();
  for (const route of [...probes, ...endpoint.routes, ...routes]) {
    const spellings = /[/*]$/.test(route.path) ? [route.path] : [route.path, `${route.path}/`];
    app.on('ALL', spellings, ({ env: { incoming, outgoing } }) => {
      serve(route, incoming, outgoing).catch((error: unknown) => fail(incoming, outgoing, error));
      return RESPONSE_ALREADY_SENT;
    });
  }
  app.notFound(({ env: { incoming, outgoing } }) => {
    fail(incoming, outgoing, notFound());
    return RESPONSE_ALREADY_SENT;
  });
  const dispatch = getRequestListener(app.fetch, {
    hostname: 'localhost',
    overrideGlobalObjects: false,
    autoCleanupIncoming: false,
  });

  server.on('request', (request, response) => {
    try {
      // Probes come by any address, and learn nothing else.
      const origin = PROBE.test(request.url ?? '') ? undefined : guard(request.headers);
      if (origin) allowOrigin(request, response, origin);
      if (request.method === 'OPTIONS') response.writeHead(204).end();
      else void dispatch(request, response);
    } catch (error) {
      fail(request, response, error);
    }
  });
  const bound = await listen(server, host, port).catch(async (error: unknown) => {
    await endpoint.close();
    throw error;
  });

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}/mcp`,
    sessions: () => endpoint.sessions.size,
    disconnect(which) {
      binding.tasks.revoke(which);
      endpoint.sessions.endAll(({ caller }) => which(caller));
      for (const [response, caller] of open) if (which(caller)) response.destroy();
    },
    revokeStored: (caller) => endpoint.sessions.store?.revoke(caller),
    endStreams(which) {
      for (const [response, caller] of open) {
        if (response.headersSent && which(caller) && !endpoint.answers(response))
          response.destroy();
      }
    },
    close: () => shutdown.run(),
  };
}

function allowOrigin(request: IncomingMessage, response: ServerResponse, origin: string) {
  const asked = request.headers['access-control-request-headers'];
  response.setHeader('access-control-allow-origin', origin).setHeader('vary', 'Origin');
  response.setHeader('access-control-allow-methods', 'GET, POST, DELETE');
  response.setHeader(
    'access-control-expose-headers',
    'Mcp-Session-Id, WWW-Authenticate, Retry-After',
  );
  if (asked) response.setHeader('access-control-allow-headers', asked);
}

async function listen(server: Server, host: string, port: number) {
  try {
    await once(server.listen(port, host.replace(/^\[|\]$/g, '')), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    throw new StartupError(
      messageOf(error).includes('EADDRINUSE')
        ? `Port ${port} on ${host} is in use. Stop what uses it, or choose another with --port.`
        : `Cannot listen on ${host}:${port} (${messageOf(error)}). Check --host and --port.`,
    );
  }
}
