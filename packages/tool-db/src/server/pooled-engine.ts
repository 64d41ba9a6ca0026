import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@plugdeck/core';
import type { SourceSettings } from '../config.ts';
import type { Engine, Job, Snapshot, Transaction, WriteResult } from '../engine.ts';
import { ConnectionLost, OutcomeUnknown, TimedOut } from '../errors.ts';
import { collectorFor } from '../export/spool.ts';
import type { Collector } from '../results/collector.ts';
import { Pool, type Pooled } from './pool.ts';

/** One connection to a database server. */
export interface Session extends Pooled {
  /**
   * Runs the job in a transaction, and leaves the connection as new or destroys it.
   * `stopped` is asked before each step that must not begin after the caller gave up.
   */
  run(job: Job, into: Collector, stopped: () => boolean): Promise<void>;
  /** The same for a write. */
  write(transaction: Transaction, stopped: () => boolean): Promise<WriteResult>;
  /** Asks the server, over another connection, to stop the running statement. */
  interrupt(): Promise<void>;
}

// The server enforces the time limit. Ours comes a little later, for when it does not.
const SERVER_FIRST_MS = 500;
// A result that ends this soon after the cap is cheaper to read out than to interrupt.
const DRAIN_MS = 100;
// An interrupt is lost if it overtakes its statement, so it is repeated.
const INTERRUPT_WAITS_MS = [100, 400, 1500];

type Outcome<Value> = { value: Value } | { error: unknown };

/** Pooling, the time limit and cancellation, the same for every database server. */
export class PooledEngine implements Engine {
  readonly #pool: Pool<Session>;
  readonly settings: SourceSettings;

  constructor(settings: SourceSettings, connect: () => Promise<Session>) {
    this.settings = settings;
    this.#pool = new Pool(connect);
  }

  run(job: Job, signal: AbortSignal): Promise<Snapshot> {
    return this.#pool.use(signal, async (session) => {
      const full = Promise.withResolvers<void>();
      let timer: NodeJS.Timeout | undefined;
      const collector = collectorFor(job.caps, () => (timer = setTimeout(full.resolve, DRAIN_MS)));
      const read = (stopped: () => boolean) => session.run(job, collector, stopped);
      const { outcome, stopped } = await this.#supervise(session, read, signal, full.promise);
      clearTimeout(timer);
      if (outcome && 'value' in outcome && !stopped) return collector.snapshot;
      signal.throwIfAborted();
      if (stopped && collector.snapshot.capped) return collector.snapshot;
      throw outcome && 'error' in outcome && !stopped ? outcome.error : this.#timedOut();
    });
  }

  write(transaction: Transaction, signal: AbortSignal): Promise<WriteResult> {
    return this.#pool.use(signal, async (session) => {
      const write = (stopped: () => boolean) => session.write(transaction, stopped);
      const { outcome, stopped, lost } = await this.#supervise(session, write, signal);
      if (outcome && 'value' in outcome) return outcome.value;
      if (outcome?.error instanceof OutcomeUnknown) throw outcome.error;
      signal.throwIfAborted();
      const error = outcome && !stopped ? outcome.error : this.#timedOut();
      throw lost && transaction.mode === 'commit' ? new OutcomeUnknown(messageOf(error)) : error;
    });
  }

  close(): void {
    this.#pool.close();
  }

  #timedOut() {
    return new TimedOut(this.settings.timeoutSeconds);
  }

  /** Runs `work`, and stops it on the server at the time limit, on an abort or when `enough`. */
  async #supervise<Value>(
    session: Session,
    work: (stopped: () => boolean) => Promise<Value>,
    signal: AbortSignal,
    enough?: Promise<void>,
  ) {
    const stopping = Promise.withResolvers<undefined>();
    const stop = () => stopping.resolve(undefined);
    const timer = setTimeout(stop, this.settings.timeoutSeconds * 1000 + SERVER_FIRST_MS);
    signal.addEventListener('abort', stop);
    void enough?.then(stop);

    let stopped = false;
    const running = work(() => stopped).then(
      (value): Outcome<Value> => ({ value }),
      (error: unknown): Outcome<Value> => ({ error }),
    );
    let outcome = await Promise.race([running, stopping.promise]);
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    if (!outcome) {
      stopped = true;
      outcome = await halt(session, running);
    }
    const lost = !outcome || ('error' in outcome && outcome.error instanceof ConnectionLost);
    if (lost) this.#pool.dropIdle();
    return { outcome, stopped, lost };
  }
}

/** Stops the statement on the server. Returns how it ended, or nothing if the server is silent. */
async function halt<Value>(session: Session, running: Promise<Outcome<Value>>) {
  let outcome: Outcome<Value> | undefined;
  for (const wait of INTERRUPT_WAITS_MS) {
    // If this fails, closing the connection and the server's own time limit are left.
    session.interrupt().catch(() => {});
    outcome = await Promise.race([running, delay(wait, undefined)]);
    if (outcome) break;
  }
  // An interrupt that is still on its way would hit the next caller's statement.
  session.destroy();
  return outcome;
}
