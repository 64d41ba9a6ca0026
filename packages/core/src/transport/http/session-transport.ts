import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage, Transport, TransportSendOptions } from '@modelcontextprotocol/server';
import type { Kernel } from '../../kernel/kernel.ts';
import { Replies, cancelledBy, isRequest } from '../replies.ts';
import { openEventStream, sendEvent, sendJson } from './respond.ts';

/** What a call is told when its session ends under it. */
export const SESSION_ENDED = 'The session ended before this call finished.';

/** One POST, and the forms of answer that its client accepts. */
export interface Post {
  response: ServerResponse;
  batch: boolean;
  json: boolean;
  events: boolean;
}

/**
 * Carries one session's messages. A POST is answered with plain JSON, and becomes an event stream
 * only when something must be said first. The SDK's transport has to choose one for all calls, never
 * ends the response of a cancelled call, and buffers without bound for a client that stops reading.
 */
export class SessionTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: Transport['onclose'];
  /** When the session last did anything, from `performance.now()`. */
  lastActive = performance.now();
  #stream?: ServerResponse;
  readonly #replies = new Replies<Post>((post, answers) => this.#finish(post, answers));
  private readonly kernel: Kernel;
  readonly sessionId: string;

  constructor(kernel: Kernel, sessionId: string) {
    this.kernel = kernel;
    this.sessionId = sessionId;
  }

  /** Whether no request or stream is open. */
  get idle(): boolean {
    return this.#replies.size === 0 && !this.#stream;
  }

  async start(): Promise<void> {}

  /** Takes the messages of a POST. */
  receive(messages: JSONRPCMessage[], post: Post): void {
    this.lastActive = performance.now();
    const ids = messages.filter(isRequest).map(({ id }) => id);
    if (ids.length > 0) this.#replies.expect(ids, post);
    else post.response.writeHead(202).end();
    for (const message of messages) {
      this.onmessage?.(message);
      this.#replies.settle(cancelledBy(message));
    }
  }

  /** Takes a GET. It replaces an earlier one, whose connection may be dead without our knowing. */
  listen(response: ServerResponse): void {
    this.#stream?.end();
    this.#stream = response;
    openEventStream(response, this.kernel.limits.resultBytes);
    response.once('close', () => {
      this.lastActive = performance.now();
      if (this.#stream === response) this.#stream = undefined;
    });
  }

  async send(message: JSONRPCMessage, { relatedRequestId }: TransportSendOptions = {}) {
    this.kernel.trace('sent', message);
    if (!('method' in message)) return void this.#replies.settle(message.id, message);
    const post =
      relatedRequestId === undefined ? undefined : this.#replies.channelOf(relatedRequestId);
    const response = post?.events && !post.response.destroyed ? post.response : this.#stream;
    if (response) this.#emit(response, message);
    else if (isRequest(message)) throw new Error('The client has no open stream to be asked on.');
  }

  async close(): Promise<void> {
    this.#replies.failAll(SESSION_ENDED);
    this.#stream?.end();
    this.onclose?.();
  }

  #emit(response: ServerResponse, message: JSONRPCMessage) {
    const { resultBytes } = this.kernel.limits;
    if (!response.headersSent) openEventStream(response, resultBytes);
    sendEvent(response, message, resultBytes);
  }

  #finish({ response, batch, json }: Post, answers: JSONRPCMessage[]) {
    this.lastActive = performance.now();
    if (json && !response.headersSent && answers.length > 0) {
      return sendJson(response, 200, batch ? answers : answers[0]);
    }
    if (!response.headersSent) openEventStream(response, this.kernel.limits.resultBytes);
    for (const answer of answers) this.#emit(response, answer);
    response.end();
  }
}
