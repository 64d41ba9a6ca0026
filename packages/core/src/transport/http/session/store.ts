import type { Caller } from '../../../plugin/call.ts';
import { messageOf } from '../../../plugin/tool-error.ts';
import type { Binding } from '../../../protocol/binding.ts';
import { FairQueue } from '../../../sharing/fair-queue.ts';
import { Records } from '../../../storage/records.ts';
import { ANSWERS_FORMAT, REVOCATION_FORMAT, SESSION_FORMAT } from './formats.ts';
import { REPLAY_MS } from './replay-buffer.ts';
import type { Session } from './session.ts';
import type { SessionState } from './state.ts';

// The characters of one session's state. A larger one ends with its process.
const LARGEST_STATE = 256 * 1024;
// Each may hold a file open.
const AT_ONCE = 32;

/** A session as another process left it. */
export interface StoredSession {
  process: string;
  opened: number;
  state: SessionState;
}

/** How a session of this process stands with the storage. */
interface Standing {
  opened: number;
  /** The process that had it before. */
  former?: string;
  /** When its record expires, by `performance.now()`. */
  expires: number;
  ended: boolean;
  /** Its latest write. Those of one session take turns. */
  writing?: Promise<void>;
}

/**
 * Keeps sessions in the binding's storage, for as long as each would live. A storage that fails
 * holds up no request: the session lives on in memory, and the next renewal tries again.
 */
export class SessionStore {
  readonly #binding: Binding;
  readonly #sessions;
  readonly #revocations;
  readonly #answers;
  readonly #standings = new Map<Session, Standing>();
  /** Those whose record is behind, since a write has failed. */
  readonly #failed = new Set<Session>();
  readonly #writes = new Set<Promise<unknown>>();
  readonly #queue = new FairQueue({ concurrency: AT_ONCE, waiting: Infinity });
  readonly #idleMs: number;
  #warned = false;

  constructor(binding: Binding) {
    this.#binding = binding;
    this.#sessions = new Records(binding.storage, SESSION_FORMAT);
    this.#revocations = new Records(binding.storage, REVOCATION_FORMAT);
    this.#answers = new Records(binding.storage, ANSWERS_FORMAT);
    this.#idleMs = binding.kernel.limits.sessionIdleSeconds * 1000;
  }

  /** The session with this id, if it has not ended, and is this caller's with these rights. */
  async read(id: string, caller: Caller): Promise<StoredSession | undefined> {
    const { owner, rights } = this.#binding.identify(caller);
    try {
      const record = await this.#sessions.get(id);
      if (record?.session?.owner !== owner || record.session.rights !== rights) return undefined;
      const { opened, initialize, logLevel, subscriptions } = record.session;
      const revoked = await this.#revocations.get(`${owner} ${rights}`);
      if (revoked && revoked.at >= opened) return undefined;
      return { process: record.process, opened, state: { initialize, logLevel, subscriptions } };
    } catch (error) {
      return this.#warn(error);
    }
  }

  /** Starts to keep a session: a new one, or one that another process had. */
  add(session: Session, from?: StoredSession): void {
    const opened = from?.opened ?? Date.now();
    this.#standings.set(session, { opened, former: from?.process, expires: 0, ended: false });
  }

  /** The process that had a session before this one. */
  formerOf(session: Session): string | undefined {
    return this.#standings.get(session)?.former;
  }

  /** Brings a session's record up to date. If another process has taken it over, it has `moved`. */
  async save(session: Session): Promise<void> {
    const standing = this.#standings.get(session);
    if (!standing) return;
    const earlier = standing.writing;
    const write = () => this.#write(session, standing, earlier === undefined);
    standing.writing = this.#track(session.caller, write, earlier).then((done) => {
      // A record that could not be deleted stays a worry only until it expires.
      const over = standing.ended && (done || standing.expires < performance.now());
      if (over || session.moved) this.#standings.delete(session);
      if (done || over) this.#failed.delete(session);
      else this.#failed.add(session);
    });
    await standing.writing;
  }

  /** Ends a session for every process. */
  end(session: Session): Promise<void> {
    const standing = this.#standings.get(session);
    if (standing) standing.ended = true;
    return this.save(session);
  }

  /** Ends the sessions of a caller with these rights, also those that no process has now. */
  revoke(caller: Caller): void {
    const { owner, rights } = this.#binding.identify(caller);
    const record = { at: Date.now() };
    void this.#track(caller, () =>
      this.#revocations.set(`${owner} ${rights}`, record, this.#idleMs),
    );
  }

  /** Saves each session whose record is behind, or would expire over `slackMs` before it does. */
  async renew(slackMs: number): Promise<void> {
    const now = performance.now();
    const due = ([session, { expires }]: [Session, Standing]) =>
      this.#failed.has(session) || now + this.#idleMs - session.idleMs - expires > slackMs;
    await Promise.all([...this.#standings].filter(due).map(([session]) => this.save(session)));
  }

  /** Leaves the answers that no client has fetched to the next process, and waits for all writes. */
  async handOver(sessions: Iterable<Session>): Promise<void> {
    for (const { id, caller, callStreams } of sessions) {
      for (const { id: stream, undelivered: answers } of callStreams.values()) {
        const write = () => this.#answers.set(`${id} ${stream}`, { answers }, REPLAY_MS);
        if (answers.length > 0) void this.#track(caller, write);
      }
    }
    for (const session of this.#failed) void this.save(session);
    await Promise.all(this.#writes);
  }

  /** The answers that an earlier process left on a stream of this session. */
  async answersOn({ id }: Session, stream: string): Promise<string[] | undefined> {
    const record = await this.#answers.get(`${id} ${stream}`).catch((error) => this.#warn(error));
    return record?.answers;
  }

  async #write(session: Session, standing: Standing, first: boolean) {
    if (session.moved) return;
    const { opened, former, ended } = standing;
    const { id, caller, state } = session;
    const { kernel, identify } = this.#binding;
    const process = kernel.handles.owner;
    const stored = first ? undefined : await this.#sessions.get(id);
    if (stored && stored.process !== process) {
      session.moved = true;
      return session.endStream();
    }
    const ms = this.#idleMs - (ended ? 0 : session.idleMs);
    const expires = performance.now() + ms;
    if (!ended && state && JSON.stringify(state).length <= LARGEST_STATE) {
      const record = { process, session: { ...identify(caller), opened, ...state } };
      await this.#sessions.set(id, record, ms);
    } else if (former) {
      // The former process may be alive still, and would write a missing record again.
      await this.#sessions.set(id, { process }, ms);
    } else await this.#sessions.delete(id);
    standing.expires = expires;
  }

  /** Runs a write once `after` has settled, and says whether it worked. */
  #track(caller: Caller, write: () => Promise<void>, after = Promise.resolve()) {
    const done = after
      .then(() => this.#queue.run(write, { caller }))
      .then(
        () => !(this.#warned = false),
        (error: unknown) => this.#warn(error) ?? false,
      )
      .finally(() => this.#writes.delete(done));
    this.#writes.add(done);
    return done;
  }

  #warn(error: unknown): undefined {
    const message = 'Sessions cannot be stored, and may not outlive this process.';
    if (!this.#warned) this.#binding.kernel.log.warn(message, { cause: messageOf(error) });
    this.#warned = true;
  }
}
