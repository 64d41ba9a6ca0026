import type { ServerResponse } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Limits } from '../../kernel/limits.ts';
import type { Caller } from '../../plugin/call.ts';
import { nextToEvict } from '../../sharing/eviction.ts';
import type { Reply } from '../connection.ts';
import type { Body } from '../message.ts';
import { eventOf, openEventStream, sendJson, writeBounded } from './respond.ts';

/** The forms of answer that a client accepts. */
export interface Accepted {
  json: boolean;
  events: boolean;
}

// Less than this goes to the operating system's own buffer.
const SMALL_BYTES = 16 * 1024;

/** From 2026-07-28 on, the protocol's own errors have an HTTP status too. */
function statusOf(answer: Body, refused: boolean) {
  const code = 'error' in answer ? answer.error.code : undefined;
  if (refused && code === ProtocolErrorCode.MethodNotFound) return 404;
  return refused || code === ProtocolErrorCode.MissingRequiredClientCapability ? 400 : 200;
}

/** Writes messages to HTTP responses, and keeps all that clients have yet to read within one budget. */
export class Replies {
  readonly #limits: Limits;
  /** The responses that have fallen behind, oldest first, with their callers' ids. */
  readonly #behind = new Map<ServerResponse, string>();

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /**
   * The reply to a POST: plain JSON, or an event stream once something must be said first. Without
   * `accepted`, it is for a 2026-07-28 client, which takes both.
   */
  to(response: ServerResponse, caller: Caller, accepted?: Accepted): Reply {
    const { json = true, events = true } = accepted ?? {};
    return {
      send: (message) => events && this.#emit(response, caller, message),
      end: (answer, refused) => {
        if (json && answer && !response.headersSent) {
          sendJson(response, accepted ? 200 : statusOf(answer, refused), answer);
          return this.#count(response, caller);
        }
        this.#emit(response, caller, answer ?? []);
        response.end();
      },
    };
  }

  /** Writes to an event stream, opening it if need be. False if the client has left. */
  write(response: ServerResponse, caller: Caller, text: string): boolean {
    if (response.destroyed) return false;
    const { resultBytes } = this.#limits;
    if (!response.headersSent) openEventStream(response, resultBytes);
    writeBounded(response, text, resultBytes);
    this.#count(response, caller);
    return true;
  }

  #emit(response: ServerResponse, caller: Caller, body: Body) {
    const events = [body].flat().map((message) => eventOf(JSON.stringify(message)));
    return this.write(response, caller, events.join(''));
  }

  /** Past the budget, the caller with the most unread loses its oldest response. */
  #count(response: ServerResponse, { id }: Caller) {
    if (response.writableLength < SMALL_BYTES) return;
    const behind = this.#behind;
    // A pipelined response does not hear of its socket's end, so the request's socket is asked.
    const unreadIn = (one: ServerResponse) => (one.req.socket.destroyed ? 0 : one.writableLength);
    if (!behind.has(response)) response.once('close', () => behind.delete(response));
    behind.set(response, id);
    for (;;) {
      let total = 0;
      for (const one of behind.keys()) {
        if (one.req.socket.destroyed) behind.delete(one);
        total += unreadIn(one);
      }
      if (total <= this.#limits.unreadBytes || behind.size === 1) return;
      const [dropped] =
        nextToEvict(behind, {
          callerOf: ([, caller]) => caller,
          weightOf: ([one]) => unreadIn(one),
          mayEvict: ([one]) => unreadIn(one) > 0,
        }) ?? [];
      dropped?.req.socket.destroy();
    }
  }
}
