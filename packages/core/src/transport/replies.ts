import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
} from '@modelcontextprotocol/server';
import { BadMessage } from './message.ts';

interface Reply<Channel> {
  channel: Channel;
  waiting: number;
  answers: JSONRPCMessage[];
}

/** Whether a message expects an answer. */
export const isRequest = (message: JSONRPCMessage) => 'method' in message && 'id' in message;

/** The request that a message cancels. */
export function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  if (!('method' in message) || message.method !== 'notifications/cancelled') return undefined;
  const id = message.params?.requestId;
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

/** A connection's unanswered requests. Those that came in one batch are answered together. */
export class Replies<Channel> {
  readonly #open = new Map<RequestId, Reply<Channel>>();
  private readonly finish: (channel: Channel, answers: JSONRPCMessage[]) => void;

  /** `finish` gets the answers of a body or line: none, if all its requests were cancelled. */
  constructor(finish: (channel: Channel, answers: JSONRPCMessage[]) => void) {
    this.finish = finish;
  }

  get size(): number {
    return this.#open.size;
  }

  /** Notes the requests that came in together. */
  expect(ids: RequestId[], channel: Channel): void {
    const reused = ids.find((id, index) => this.#open.has(id) || ids.indexOf(id) < index);
    if (reused !== undefined) {
      const message = `Invalid request: id ${JSON.stringify(reused)} belongs to a running request.`;
      throw new BadMessage(ProtocolErrorCode.InvalidRequest, message);
    }
    const reply = { channel, waiting: ids.length, answers: [] };
    for (const id of ids) this.#open.set(id, reply);
  }

  /** Where an open request came from. */
  channelOf(id: RequestId): Channel | undefined {
    return this.#open.get(id)?.channel;
  }

  /** Closes a request, with its answer unless it was cancelled. Says whether it was open. */
  settle(id: RequestId | undefined, answer?: JSONRPCMessage): boolean {
    const reply = id === undefined ? undefined : this.#open.get(id);
    if (id === undefined || !reply) return false;
    this.#open.delete(id);
    if (answer) reply.answers.push(answer);
    if (--reply.waiting === 0) this.finish(reply.channel, reply.answers);
    return true;
  }

  /** Answers every open request with an error. */
  failAll(message: string): void {
    const error = { code: ProtocolErrorCode.InternalError, message };
    for (const id of this.#open.keys()) this.settle(id, { jsonrpc: '2.0', id, error });
  }
}
