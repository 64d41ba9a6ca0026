import type { IncomingMessage, ServerResponse } from 'node:http';
import { classifyInboundRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../../plugin/call.ts';
import type { Binding } from '../../protocol/binding.ts';
import { MODERN } from '../../protocol/revisions.ts';
import { isRecord } from '../../validation/json-schema.ts';
import { parseJson } from '../message.ts';
import { header, readBody } from './body.ts';
import { answerDirectly } from './direct.ts';
import { HttpError } from './respond.ts';
import { Sessions } from './sessions.ts';
import type { HttpOptions } from './settings.ts';
import { type Posted, Stateless } from './stateless.ts';

const METHODS: Record<string, string[]> = {
  '/mcp': ['GET', 'POST', 'DELETE'],
  '/sse': ['GET'],
  '/message': ['POST'],
};

/** The MCP paths of one server. */
export type Endpoint = Awaited<ReturnType<typeof createEndpoint>>;

/** The MCP paths, behind authentication: it sends each request to the transport of its revision. */
export async function createEndpoint(binding: Binding, options: HttpOptions) {
  const { kernel } = binding;
  const sessions = new Sessions(binding);
  const stateless = new Stateless(binding);
  const sse = options.sse ? (await import('./sse.ts')).createSse(binding) : undefined;
  const direct = options.direct !== false;
  /** The POSTs that wait for an answer, and whether another replica is to give it. */
  const unanswered = new Map<ServerResponse, { relayed: boolean }>();
  let draining = false;

  // While draining, answers and cancellations still pass, since running calls wait on them.
  const startsWork = (method?: string, body?: unknown) =>
    method === 'GET' ||
    [body].flat().some((one) => isRecord(one) && 'method' in one && 'id' in one);

  /** Reads a request. Gives `undefined` if another replica has answered it. */
  async function receive(request: IncomingMessage, response: ServerResponse) {
    const posted = request.method === 'POST';
    const waiting = { relayed: false };
    if (posted) {
      unanswered.set(response, waiting);
      response.on('close', () => unanswered.delete(response));
    }
    const bytes = posted ? await readBody(request, kernel.limits) : undefined;
    const body = bytes && parseJson(bytes, kernel.limits);
    if (bytes) kernel.trace('received', body);
    if (isRecord(body) && body.method === 'subscriptions/listen') unanswered.delete(response);
    waiting.relayed = true;
    const late = draining && startsWork(request.method, body);
    const routing = options.replicas?.route({ request, response, body, bytes, late });
    const routed = routing && (await routing);
    if (routed === 'relayed') return undefined;
    waiting.relayed = false;
    if (!late || routed === 'ours') return { body };
    throw new HttpError(503, 'The server is shutting down; nothing was run. Try again.', {
      'retry-after': '1',
    });
  }

  function post(posted: Posted) {
    const { request, response, caller, body } = posted;
    const version = header(request, 'mcp-protocol-version');
    const inSession = 'mcp-session-id' in request.headers && (version ?? '') < MODERN;
    if (inSession) return sessions.post(request, response, caller, body);
    const route = classifyInboundRequest({
      httpMethod: 'POST',
      protocolVersionHeader: version,
      mcpMethodHeader: header(request, 'mcp-method'),
      mcpNameHeader: header(request, 'mcp-name'),
      body,
    });
    if (route.kind === 'legacy') return sessions.post(request, response, caller, body);
    const plain = direct && route.kind === 'modern' && route.messageKind === 'request';
    return (
      (plain && answerDirectly(kernel, stateless, posted, route.message)) || stateless.post(posted)
    );
  }

  return {
    sessions,
    serves: (path: string) => path === '/mcp' || (sse && (path === '/sse' || path === '/message')),

    async handle(path: string, request: IncomingMessage, response: ServerResponse, caller: Caller) {
      const { method = '' } = request;
      const allowed = METHODS[path] ?? [];
      if (!allowed.includes(method)) {
        const allow = allowed.join(', ');
        throw new HttpError(405, `This path takes only ${allow}.`, { allow });
      }
      const received = await receive(request, response);
      if (!received) return undefined;
      if (path === '/sse') return sse?.open(response, caller);
      if (path === '/message') return sse?.post(request, response, caller, received.body);
      if (method === 'GET') return sessions.get(request, response, caller);
      if (method === 'DELETE') return sessions.delete(request, response, caller);
      return post({ request, response, caller, body: received.body });
    },

    /** Whether a response will carry the answer to a request, rather than being a lasting stream. */
    answers: (response: ServerResponse) => unanswered.has(response),

    /** Takes no new requests. */
    drain() {
      draining = true;
    },

    /** Whether the calls that run here have finished, and with `relayed` those passed on too. */
    isIdle: ({ relayed = false } = {}) =>
      kernel.running.size === 0 &&
      (sse?.isIdle() ?? true) &&
      [...unanswered.values()].every((one) => one.relayed && !relayed),

    async close() {
      sessions.close();
      await Promise.all([stateless.close(), sse?.close()]);
    },
  };
}
