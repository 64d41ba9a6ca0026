import type { ServerResponse } from 'node:http';
import type { Binding } from '../../protocol/binding.ts';
import { isListen } from '../../protocol/subscriptions.ts';
import { isRecord } from '../../validation/json-schema.ts';
import { type Body, assertMessages, parseBody } from '../message.ts';
import { readBody } from './body.ts';
import { Framings, type Incoming } from './framings.ts';
import { HttpError } from './respond.ts';
import type { HttpOptions, Route } from './settings.ts';

/** What a path does for each HTTP method. */
interface Handlers {
  POST?(incoming: Incoming, body: Body): void;
  GET?(incoming: Incoming): void;
  DELETE?(incoming: Incoming): void;
}

/** The MCP paths of one server. */
export type Endpoint = ReturnType<typeof createEndpoint>;

// While draining, answers, cancellations and requests about tasks still pass: running calls need them.
const isNewWork = (one: unknown) =>
  isRecord(one) && 'method' in one && 'id' in one && !String(one.method).startsWith('tasks/');
const startsWork = (method?: string, body?: unknown) =>
  method === 'GET' || [body].flat().some(isNewWork);

/** The MCP paths. It reads each request, and decides whether this process or another serves it. */
export function createEndpoint(binding: Binding, { sse, replicas }: HttpOptions) {
  const { kernel } = binding;
  const framings = new Framings(binding);
  /** The POSTs that wait for an answer, and whether another replica is to give it. */
  const unanswered = new Map<ServerResponse, { relayed: boolean }>();
  let draining = false;

  async function serve(handlers: Handlers, incoming: Incoming) {
    const { request, response } = incoming;
    const { method } = request;
    const waiting = { relayed: false };
    if (method === 'POST') {
      unanswered.set(response, waiting);
      response.on('close', () => unanswered.delete(response));
    }
    const bytes = method === 'POST' ? await readBody(request, kernel.limits) : undefined;
    const body = bytes && parseBody(bytes, kernel.limits);
    if (isRecord(body) && isListen(body)) unanswered.delete(response);

    const late = draining && startsWork(method, body);
    const routing = replicas?.route({ request, response, body, bytes, late });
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
    sessions: framings.sessions,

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
