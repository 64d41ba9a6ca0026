import type { ServerResponse } from 'node:http';
import type { Caller } from '../../plugin/call.ts';
import type { Binding } from '../../protocol/binding.ts';
import { nextToEvict } from '../../sharing/eviction.ts';
import { Connection, type Reply } from '../connection.ts';
import type { Body } from '../message.ts';
import type { Replies } from './replies.ts';
import { HttpError } from './respond.ts';

// Most clients never end their session. When room runs out, those idle for this long give way.
const ABANDONED_MS = 60_000;

/**
 * What must end to make room for a newcomer's session: the longest idle of the caller who holds the
 * most. One in use gives way only to a caller who will still hold no more than its own does.
 */
export function nextToEnd<Open extends { caller: Caller; idleMs?: number }>(
  open: Iterable<Open>,
  newcomer: Caller,
): Open {
  const all = [...open].map((one) => ({ one, id: one.caller.id, idleMs: one.idleMs ?? 0 }));
  const next = nextToEvict(
    all.sort((a, b) => b.idleMs - a.idleMs),
    {
      callerOf: ({ id }) => id,
      mayEvict: ({ id, idleMs }, heldBy) =>
        heldBy(id) - heldBy(newcomer.id) >= (idleMs >= ABANDONED_MS ? 0 : 2),
    },
  );
  if (next) return next.one;
  const message = `${all.length} sessions are open already (limits.sessions). Try again later.`;
  throw new HttpError(503, message, { 'retry-after': '10' });
}

/** The error for a session that has ended, or that is another caller's. */
export const noSession = () => new HttpError(404, 'Session not found. Initialize again.');

/** One client of a revision before 2026-07-28, over many HTTP requests. */
export class Session {
  readonly id: string;
  readonly caller: Caller;
  readonly #connection: Connection;
  readonly #replies: Replies;
  #stream?: ServerResponse;
  #lastActive = performance.now();

  constructor(binding: Binding, replies: Replies, caller: Caller) {
    const sessionId = (this.id = binding.kernel.handles.mint());
    this.caller = caller;
    this.#replies = replies;
    this.#connection = new Connection(binding, {
      caller,
      sessionId,
      stateless: false,
      send: this.#send,
    });
  }

  /** For how long no request or stream has been open. */
  get idleMs(): number {
    const busy = this.#connection.running > 0 || this.#stream;
    return busy ? 0 : performance.now() - this.#lastActive;
  }

  /** Whether every request is answered, and the stream has nothing left to send. */
  get settled(): boolean {
    return this.#connection.running === 0 && !this.#stream?.writableLength;
  }

  /** Takes a POST's messages. Without a reply of their own, they are answered on the stream. */
  receive(body: Body, reply?: Reply): void {
    this.#lastActive = performance.now();
    this.#connection.receive(body, {
      send: reply?.send ?? this.#send,
      end: (answer, refused) => {
        this.#lastActive = performance.now();
        if (reply) reply.end(answer, refused);
        else this.#send(answer ?? []);
      },
    });
  }

  /** Takes a GET. It replaces an earlier one, whose connection may be dead without our knowing. */
  listen(response: ServerResponse): void {
    this.#stream?.end();
    this.#stream = response;
    if (!this.#send([])) this.#stream = undefined;
    response.once('close', () => {
      this.#lastActive = performance.now();
      if (this.#stream === response) this.#stream = undefined;
    });
  }

  close(reason: string): void {
    this.#connection.close(reason);
    this.#stream?.end();
  }

  readonly #send = (body: Body): boolean =>
    this.#stream !== undefined && this.#replies.emit(this.#stream, this.caller, body);
}

/** The open sessions of one transport, bounded in number and in idle time. */
export class Sessions {
  readonly #sessions = new Map<string, Session>();
  readonly #binding: Binding;
  readonly #replies: Replies;
  readonly #sweeper: NodeJS.Timeout;

  constructor(binding: Binding, replies: Replies) {
    this.#binding = binding;
    this.#replies = replies;
    const longest = binding.kernel.limits.sessionIdleSeconds * 1000;
    const sweep = () => this.endAll(({ idleMs }) => idleMs > longest);
    this.#sweeper = setInterval(sweep, Math.min(longest / 2, 30_000)).unref();
  }

  get size(): number {
    return this.#sessions.size;
  }

  get settled(): boolean {
    return this.#sessions.values().every(({ settled }) => settled);
  }

  open(caller: Caller): Session {
    if (this.size >= this.#binding.kernel.limits.sessions)
      this.end(nextToEnd(this.#sessions.values(), caller));
    const session = new Session(this.#binding, this.#replies, caller);
    this.#sessions.set(session.id, session);
    return session;
  }

  /** A session serves only the caller who opened it, and only while its rights stay the same. */
  find(id: string, { id: callerId, sees }: Caller): Session {
    const session = this.#sessions.get(id);
    if (session?.caller.id !== callerId || session.caller.sees !== sees) throw noSession();
    return session;
  }

  end(session: Session, reason = 'The session ended before this call finished.'): void {
    if (this.#sessions.delete(session.id)) session.close(reason);
  }

  endAll(which: (session: Session) => boolean, reason?: string): void {
    for (const session of this.#sessions.values()) if (which(session)) this.end(session, reason);
  }

  close(reason: string): void {
    clearInterval(this.#sweeper);
    this.endAll(() => true, reason);
  }
}
