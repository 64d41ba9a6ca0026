import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '@plugdeck/core';
import type { SourceSettings } from '../config.ts';
import type { Engine, Job, Snapshot } from '../engine.ts';
import { ConnectionLost, OutcomeUnknown, TimedOut } from '../errors.ts';
import { Collector } from '../results/collector.ts';
import { Pool, type Pooled } from './pool.ts';

/** One connection to a database server. */
export interface Session extends Pooled {
  /**
   * Runs the job in a transaction, and leaves the connection as new or destroys it.
   * `stopped` is asked before each step that must not begin after the caller gave up.
   */
  run(job: Job, into: Collector, stopped: () => boolean): Promise<void>;
  /** Asks the server, over another connection, to stop the running statement. */
  interrupt(): Promise<void>;
}

// The server enforces the time limit. Ours comes a little later, for when it does not.
const SERVER_FIRST_MS = 500;
// A result that ends this soon after the cap is cheaper to read out than to interrupt.
const DRAIN_MS = 100;
// An interrupt is lost if it overtakes its statement, so it is repeated.
const INTERRUPT_WAITS_MS = [100, 400, 1500];

type Outcome = { failed: false } | { failed: true; error: unknown };

/** Pooling, the time limit and cancellation, the same for every database server. */
export class PooledEngine implements Engine {
  readonly #pool: Pool<Session>;
  readonly settings: SourceSettings;

  constructor(settings: SourceSettings, connect: () => Promise<Session>) {
    this.settings = settings;
    this.#pool = new Pool(settings.connections, connect);
  }

  run(job: Job, signal: AbortSignal): Promise<Snapshot> {
    return this.#pool.use(signal, (session) => this.#run(session, job, signal));
  }

  close(): void {
    this.#pool.close();
  }

  async #run(session: Session, job: Job, signal: AbortSignal) {
    const { timeoutSeconds } = this.settings;
    const writes = job.mode === 'write';
    let stop = () => {};
    const stopping = new Promise<void>((resolve) => (stop = () => resolve()));
    const timers = [setTimeout(stop, timeoutSeconds * 1000 + SERVER_FIRST_MS)];
    signal.addEventListener('abort', stop);
    // A write must run to its end, however many rows it returns.
    const collector = new Collector(job.caps, () => {
      if (!writes) timers.push(setTimeout(stop, DRAIN_MS));
    });

    let stopped = false;
    const running = session
      .run(job, collector, () => stopped)
      .then(
        (): Outcome => ({ failed: false }),
        (error: unknown): Outcome => ({ failed: true, error }),
      );
    let outcome = await Promise.race([running, stopping]);
    timers.forEach(clearTimeout);
    signal.removeEventListener('abort', stop);
    if (!outcome) {
      stopped = true;
      outcome = await halt(session, running);
    }

    const lost = !outcome || (outcome.failed && outcome.error instanceof ConnectionLost);
    if (lost) this.#pool.dropIdle();
    if (outcome?.failed === false && (writes || !stopped)) return collector.snapshot;
    signal.throwIfAborted();
    if (stopped && !writes && collector.snapshot.capped) return collector.snapshot;
    const error = outcome?.failed && !stopped ? outcome.error : new TimedOut(timeoutSeconds);
    throw writes && lost ? new OutcomeUnknown(messageOf(error)) : error;
  }
}

/** Stops the statement on the server. Returns how it ended, or nothing if the server is silent. */
async function halt(session: Session, running: Promise<Outcome>) {
  let outcome: Outcome | undefined;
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
