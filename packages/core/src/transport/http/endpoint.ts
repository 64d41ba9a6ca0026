import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Binding } from '../../protocol/binding.ts';
import { MODERN } from '../../protocol/revisions.ts';
import { isListen } from '../../protocol/subscriptions.ts';
import { isRecord } from '../../validation/json-schema.ts';
import { type Body, assertMessages, parseBody } from '../message.ts';
import { header, readBody } from './body.ts';
import { Framings, type Incoming } from './framings.ts';
import { HttpError } from './respond.ts';
import { resumedCall } from './session/event-id.ts';
import type { HttpOptions, Route } from './settings.ts';

/** What a path does for each HTTP method. */
interface Handlers {
  POST?(incoming: Incoming, body: Body): void;
  GET?(incoming: Incoming): unknown;
  DELETE?(incoming: Incoming): unknown;
}

/** The MCP paths of one server. */
export type Endpoint = ReturnType<typeof createEndpoint>;

// While draining, answers, cancellations and requests about tasks still pass: running calls need them.
const isNewWork = (one: unknown) =>
  isRecord(one) && 'method' in one && 'id' in one && !String(one.method).startsWith('tasks/');

/** Whether a request begins something, rather than going on with what is running. */
const startsWork = (request: IncomingMessage, body?: unknown) =>
  request.method === 'GET' ? !resumedCall(request) : [body].flat().some(isNewWork);

/** The Streamable HTTP session that a request names. 2026-07-28 has none. */
const sessionIdOf = (request: IncomingMessage) =>
  (header(request, 'mcp-protocol-version') ?? '') < MODERN && !request.url?.startsWith('/message')
    ? header(request, 'mcp-session-id')
    : undefined;

/** The MCP paths. It reads each request, and decides whether this process or another serves it. */
export function createEndpoint(binding: Binding, { sse, replicas }: HttpOptions) {
  const { kernel } = binding;
  const framings = new Framings(binding);
  const { sessions } = framings;
  replicas?.attach(sessions);
  /** The requests that wait for an answer, and whether another replica is to give it. */
  const unanswered = new Map<ServerResponse, { relayed: boolean }>();
  let draining = false;

  async function serve(handlers: Handlers, incoming: Incoming) {
    const { request, response, caller } = incoming;
    const { method } = request;
    const waiting = { relayed: false };
    if (method === 'POST' || resumedCall(request)) {
      unanswered.set(response, waiting);
      response.on('close', () => unanswered.delete(response));
    }
    const bytes = method === 'POST' ? await readBody(request, kernel.limits) : undefined;
    const body = bytes && parseBody(bytes, kernel.limits);
    if (isRecord(body) && isListen(body)) unanswered.delete(response);

    const session = sessionIdOf(request);
    // Among replicas, the router decides which of them takes a session over.
    if (session && !replicas && !sessions.holds(session)) await sessions.restore(session, caller);

    const work = (draining || replicas !== undefined) && startsWork(request, body);
    const late = draining && work;
    const routing = replicas?.route({ ...incoming, session, body, bytes, work, late });
    waiting.relayed = routing !== undefined;
    const routed = routing && (await routing);
    if (routed === 'relayed' || response.destroyed) return;
    waiting.relayed = false;
    if (late && routed !== 'ours') {
      const message = 'The server is shutting down; nothing was run. Try again.';
      throw new HttpError(503, message, { 'retry-after': '1' });
    }

    if (method === 'GET' || method === 'DELETE') return handlers[method]?.(incoming);
    assertMessages(body);
    handlers.POST?.(incoming, body);
  }

  const route = (path: string, handlers: Handlers): Route => ({
    path,
    methods: Object.keys(handlers),
    handle: (request, response, caller) => serve(handlers, { request, response, caller }),
  });
  const routes = [
    route('/mcp', {
      GET: (incoming) => framings.get(incoming),
      POST: (incoming, body) => framings.post(incoming, body),
      DELETE: (incoming) => framings.delete(incoming),
    }),
  ];
  if (sse) {
    routes.push(
      route('/sse', { GET: (incoming) => framings.openSse(incoming) }),
      route('/message', { POST: (incoming, body) => framings.postSse(incoming, body) }),
    );
  }

  return {
    routes,
    sessions,

    /** Whether a response will carry the answer to a request, rather than being a lasting stream. */
    answers: (response: ServerResponse) => unanswered.has(response),

    /** Takes no new requests. */
    drain() {
      draining = true;
    },

    /** Whether the calls that run here have finished, and with `relayed` those passed on too. */
    isIdle: ({ relayed = false } = {}) =>
      kernel.running.size === 0 &&
      framings.sseSessions.settled &&
      unanswered.values().every((one) => one.relayed && !relayed),

    close: () => framings.close(),
  };
}
