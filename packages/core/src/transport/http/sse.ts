import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { Transport } from '@modelcontextprotocol/server';
import type { Caller } from '../../plugin/call.js';
import type { Binding } from '../../protocol/binding.js';
import { messagesIn } from '../message.js';
import { keepAlive, sendEvent } from './respond.js';
import { nextToEnd, noSession, sameCaller } from './sessions.js';

/** The HTTP+SSE transport of 2024-11-05: events on `GET /sse`, requests on `POST /message`. */
export function createSse(binding: Binding) {
  const { kernel } = binding;
  const sessions = new Map<string, { caller: Caller; transport: SSEServerTransport }>();
  return {
    async open(response: ServerResponse, caller: Caller) {
      const { sessions: most, resultBytes } = kernel.limits;
      if (sessions.size >= most) void nextToEnd([...sessions.values()], caller).transport.close();
      // `owner` tells a replica which process holds the session.
      const transport = new SSEServerTransport(`/message?owner=${kernel.handles.owner}`, response);
      transport.send = async (message) => {
        kernel.trace('sent', message);
        sendEvent(response, message, resultBytes);
      };
      transport.onclose = () => sessions.delete(transport.sessionId);
      sessions.set(transport.sessionId, { caller, transport });
      response.setHeader('x-accel-buffering', 'no');
      // The 1.x class fits the 2.x interface in all but the names of its types.
      await binding.connection(caller).connect(transport as Transport);
      keepAlive(response, resultBytes);
    },

    async post(request: IncomingMessage, response: ServerResponse, caller: Caller, body: unknown) {
      const id = new URL(request.url ?? '', 'http://localhost').searchParams.get('sessionId');
      const session = sessions.get(id ?? '');
      if (!session || !sameCaller(session.caller, caller)) throw noSession();
      for (const message of messagesIn(body)) await session.transport.handleMessage(message);
      response.writeHead(202).end('Accepted');
    },

    async close() {
      await Promise.all([...sessions.values()].map(({ transport }) => transport.close()));
    },
  };
}
