// Every SDK server counts its questions from 0. A session has several servers in its life, so its
// client sees each id behind a prefix: an answer to one server's question never settles another's.
import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { cancelledBy, isRequest } from '../../message.ts';

/** A server's message, as its client gets it. */
export function withPrefix(prefix: string, message: JSONRPCMessage): JSONRPCMessage {
  if (isRequest(message)) return { ...message, id: `${prefix}.${message.id}` };
  const cancelled = cancelledBy(message);
  if (typeof cancelled !== 'number' || !('method' in message)) return message;
  return { ...message, params: { ...message.params, requestId: `${prefix}.${cancelled}` } };
}

/** A client's message, as the server with this prefix gets it. */
export function withoutPrefix(prefix: string, message: JSONRPCMessage): JSONRPCMessage {
  if ('method' in message || typeof message.id !== 'string') return message;
  const [before, id] = message.id.split('.');
  return before === prefix ? { ...message, id: Number(id) } : message;
}
