import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { Transport } from '@modelcontextprotocol/server';
import { SHUT_DOWN } from '../../kernel/kernel.ts';
import type { Caller } from '../../plugin/call.ts';
import type { Binding } from '../../protocol/binding.ts';
import { messagesIn } from '../message.ts';
import { Replies, cancelledBy, isRequest } from '../replies.ts';
import { keepAlive, sendEvent } from './respond.ts';
import { SESSION_ENDED } from './session-transport.ts';
import { nextToEnd, noSession, sameCaller } from './sessions.ts';

interface Session {
  caller: Caller;
  transport: SSEServerTransport;
  stream: ServerResponse;
  replies: Replies<void>;
}

// A client waits for its answers even after the stream has ended.
function end({ replies, transport }: Session, why: string) {
  replies.failAll(why);
  return transport.close();
}

/** The HTTP+SSE transport of 2024-11-05: events on `GET /sse`, requests on `POST /message`. */
export function createSse(binding: Binding) {
  const { kernel } = binding;
  const sessions = new Map<string, Session>();
  return {
    async open(response: ServerResponse, caller: Caller) {
      const { sessions: most, resultBytes } = kernel.limits;
      if (sessions.size >= most) void end(nextToEnd([...sessions.values()], caller), SESSION_ENDED);
      // `owner` tells a replica which process holds the session.
      const transport = new SSEServerTransport(`/message?owner=${kernel.handles.owner}`, response);
      const replies = new Replies<void>((_, answers) => {
        for (const answer of answers) sendEvent(response, answer, resultBytes);
      });
      transport.send = async (message) => {
        kernel.trace('sent', message);
        if ('method' in message) sendEvent(response, message, resultBytes);
        else replies.settle(message.id, message);
      };
      transport.onclose = () => sessions.delete(transport.sessionId);
      sessions.set(transport.sessionId, { caller, transport, stream: response, replies });
      response.setHeader('x-accel-buffering', 'no');
      // The 1.x class fits the 2.x interface in all but the names of its types.
      await binding.connection(caller).connect(transport as Transport);
      keepAlive(response, resultBytes);
    },

    async post(request: IncomingMessage, response: ServerResponse, caller: Caller, body: unknown) {
      const id = new URL(request.url ?? '', 'http://localhost').searchParams.get('sessionId');
      const session = sessions.get(id ?? '');
      if (!session || !sameCaller(session.caller, caller)) throw noSession();
      const messages = messagesIn(body);
      session.replies.expect(messages.filter(isRequest).map(({ id }) => id));
      for (const message of messages) {
        session.transport.onmessage?.(message);
        session.replies.settle(cancelledBy(message));
      }
      response.writeHead(202).end('Accepted');
    },

    /** Whether every request is answered, and every answer has left. */
    isIdle: () =>
      [...sessions.values()].every(
        ({ replies, stream }) => replies.size + stream.writableLength === 0,
      ),

    async close() {
      await Promise.all([...sessions.values()].map((session) => end(session, SHUT_DOWN)));
    },
  };
}
