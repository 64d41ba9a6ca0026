import type { Caller } from '../../../plugin/call.ts';
import type { Binding } from '../../../protocol/binding.ts';
import { nextToEvict } from '../../../sharing/eviction.ts';
import type { Replies } from '../replies.ts';
import { HttpError } from '../respond.ts';
import { ReplayBuffer } from './replay-buffer.ts';
import { Session, type SessionContext } from './session.ts';
import { SessionStore, type StoredSession } from './store.ts';

const ENDED = 'The session ended before this call finished.';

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

/**
 * The open sessions of one transport, bounded in number and in idle time. Those that are `lasting`
 * outlive their connections and this process.
 */
export class Sessions {
  /** Only for lasting sessions. */
  readonly store?: SessionStore;
  readonly #sessions = new Map<string, Session>();
  readonly #restoring = new Map<string, Promise<void>>();
  readonly #context: SessionContext;
  readonly #process: string;
  readonly #sweeper: NodeJS.Timeout;

  constructor(binding: Binding, replies: Replies, { lasting }: { lasting: boolean }) {
    const { sessionIdleSeconds, replayBytes } = binding.kernel.limits;
    const store = (this.store = lasting ? new SessionStore(binding) : undefined);
    const buffer = lasting ? new ReplayBuffer(replayBytes) : undefined;
    this.#context = { binding, replies, buffer, save: (session) => store?.save(session) };
    this.#process = binding.kernel.handles.owner;
    const longest = sessionIdleSeconds * 1000;
    const sweep = () => {
      this.endAll(({ idleMs }) => idleMs > longest);
      buffer?.sweep();
      // Calls write nothing, so after a crash a session may have only half of its idle time left.
      void store?.renew(longest / 4);
    };
    this.#sweeper = setInterval(sweep, Math.min(longest / 4, 30_000)).unref();
  }

  get size(): number {
    return this.#sessions.size;
  }

  get settled(): boolean {
    return this.#sessions.values().every(({ settled }) => settled);
  }

  open(caller: Caller): Session {
    const session = new Session(this.#context, caller, this.#context.binding.kernel.handles.mint());
    this.#add(session);
    return session;
  }

  /** Whether this process serves a session now. */
  holds(id: string): boolean {
    return this.#sessions.get(id)?.moved === false;
  }

  /**
   * A session serves only the caller who opened it, and only while its rights stay the same. One
   * that has moved is found only for the sake of the calls that it `started` here.
   */
  find(id: string, { id: callerId, sees }: Caller, { started = false } = {}): Session {
    const session = this.#sessions.get(id);
    if (session?.caller.id !== callerId || session.caller.sees !== sees) throw noSession();
    if (session.moved && !started) throw noSession();
    return session;
  }

  /** The process that serves this caller's session, or did last, as far as the storage knows. */
  async processOf(id: string, caller: Caller): Promise<string | undefined> {
    return (await this.store?.read(id, caller))?.process;
  }

  /** The one process where the request with this `keyOf` may be running, if that is known. */
  processRunning(id: string, key: unknown): string | undefined {
    const session = this.#sessions.get(id);
    return session?.runs(key) ? this.#process : session && this.store?.formerOf(session);
  }

  /** Takes over this caller's session from the process that stored it, if one did. */
  async restore(id: string, caller: Caller): Promise<void> {
    if (this.holds(id)) return;
    await this.#restoring.getOrInsertComputed(`${id} ${caller.id}`, (key) =>
      this.#restore(id, caller).finally(() => this.#restoring.delete(key)),
    );
  }

  /** Saves every session, and so finds those that another process has taken over. */
  async recheck(): Promise<void> {
    await this.store?.renew(-Infinity);
  }

  /** Makes every client open its stream again, which another process can then take. */
  endStreams(): void {
    for (const session of this.#sessions.values()) session.endStream();
  }

  async end(session: Session): Promise<void> {
    if (this.#sessions.get(session.id) !== session) return;
    this.#sessions.delete(session.id);
    session.close(ENDED);
    await this.store?.end(session);
  }

  endAll(which: (session: Session) => boolean): void {
    for (const session of this.#sessions.values()) if (which(session)) void this.end(session);
  }

  /** Stores the answers that no client has fetched. */
  async handOver(): Promise<void> {
    await this.store?.handOver(this.#sessions.values());
  }

  /** Stops serving its sessions. Those that are stored go on in the next process. */
  async close(reason: string): Promise<void> {
    clearInterval(this.#sweeper);
    const stored = this.handOver();
    for (const session of this.#sessions.values()) session.close(reason);
    this.#sessions.clear();
    await stored;
  }

  #add(session: Session, from?: StoredSession) {
    const stale = this.#sessions.get(session.id);
    if (stale) void this.end(stale);
    if (this.size >= this.#context.binding.kernel.limits.sessions)
      void this.end(nextToEnd(this.#sessions.values(), session.caller));
    this.#sessions.set(session.id, session);
    this.store?.add(session, from);
  }

  async #restore(id: string, caller: Caller) {
    const stored = await this.store?.read(id, caller);
    // A record in this process's own name is of a session that has ended here.
    if (!stored || stored.process === this.#process) return;
    const session = new Session(this.#context, caller, id);
    await session.restore(stored.state);
    try {
      this.#add(session, stored);
    } catch (error) {
      session.close(ENDED);
      throw error;
    }
    await this.store?.save(session);
  }
}
