import type { IncomingMessage, ServerResponse } from 'node:http';
import { classifyInboundRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../../plugin/call.js';
import type { Binding } from '../../protocol/binding.js';
import { MODERN } from '../../protocol/revisions.js';
import { isRecord } from '../../validation/json-schema.js';
import { header, readBody } from './body.js';
import { answerDirectly } from './direct.js';
import { HttpError } from './respond.js';
import { Sessions } from './sessions.js';
import type { HttpOptions } from './settings.js';
import { type Posted, Stateless } from './stateless.js';

const methodNotAllowed = (allow: string) =>
  new HttpError(405, `This path takes only ${allow}.`, { allow });

/** The MCP paths, behind authentication: it sends each request to the transport of its revision. */
export async function createEndpoint(binding: Binding, options: HttpOptions) {
  const { kernel } = binding;
  const sessions = new Sessions(binding);
  const stateless = new Stateless(binding);
  const sse = options.sse ? (await import('./sse.js')).createSse(binding) : undefined;
  const direct = options.direct !== false && !kernel.debug && !kernel.traced;
  /** POSTs that wait for their answers. */
  let unanswered = 0;
  let draining = false;
  const answered = () => unanswered--;

  // While draining, answers and cancellations still pass, since running calls wait on them.
  function refuseWhileDraining(starts: boolean) {
    if (!draining || !starts) return;
    throw new HttpError(503, 'The server is shutting down; nothing was run. Try again.', {
      'retry-after': '1',
    });
  }

  async function receive(request: IncomingMessage, response: ServerResponse) {
    const body = await readBody(request, kernel.limits);
    kernel.trace('received', body);
    refuseWhileDraining(
      [body].flat().some((one) => isRecord(one) && 'method' in one && 'id' in one),
    );
    if (!response.destroyed && !(isRecord(body) && body.method === 'subscriptions/listen')) {
      unanswered++;
      response.on('close', answered);
    }
    return body;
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
      const { method } = request;
      refuseWhileDraining(method === 'GET');
      if (sse && path === '/sse') {
        if (method !== 'GET') throw methodNotAllowed('GET');
        return sse.open(response, caller);
      }
      if (sse && path === '/message') {
        if (method !== 'POST') throw methodNotAllowed('POST');
        return sse.post(request, response, caller, await receive(request, response));
      }
      if (method === 'GET') return sessions.get(request, response, caller);
      if (method === 'DELETE') return sessions.delete(request, response, caller);
      if (method !== 'POST') throw methodNotAllowed('GET, POST, DELETE');
      return post({ request, response, caller, body: await receive(request, response) });
    },

    /** Takes no new requests. Returns a test for whether the running ones have finished. */
    drain() {
      draining = true;
      return () => unanswered === 0 && kernel.running.size === 0;
    },

    async close() {
      sessions.close();
      await Promise.all([stateless.close(), sse?.close()]);
    },
  };
}
