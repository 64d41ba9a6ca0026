import { ToolError } from '@plugdeck/core';

/** What a pool holds. */
export interface Pooled {
  /** False once it is closed, by either side. */
  readonly alive: boolean;
  destroy(): void;
}

const MAX_WAITING = 256;
const IDLE_MS = 30_000;

/** At most `size` connections, opened when needed and closed when idle. Callers wait in order. */
export class Pool<Connection extends Pooled> {
  readonly #idle = new Map<Connection, NodeJS.Timeout>();
  readonly #waiting = new Set<() => void>();
  #busy = 0;
  #closed = false;
  readonly size: number;
  readonly connect: () => Promise<Connection>;

  constructor(size: number, connect: () => Promise<Connection>) {
    this.size = size;
    this.connect = connect;
  }

  /** Lends a connection to `work`, which destroys it if it must not be used again. */
  async use<Value>(signal: AbortSignal, work: (connection: Connection) => Promise<Value>) {
    await this.#turn(signal);
    let connection: Connection | undefined;
    try {
      connection = this.#takeIdle() ?? (await this.connect());
      signal.throwIfAborted();
      return await work(connection);
    } finally {
      if (connection) this.#keep(connection);
      const [next] = this.#waiting;
      if (next) next();
      else this.#busy--;
    }
  }

  /** Closes the idle connections: when one is lost, the others usually are too. */
  dropIdle(): void {
    for (const connection of this.#idle.keys()) this.#drop(connection);
  }

  close(): void {
    this.#closed = true;
    this.dropIdle();
  }

  async #turn(signal: AbortSignal) {
    signal.throwIfAborted();
    if (this.#busy < this.size) {
      this.#busy++;
      return;
    }
    if (this.#waiting.size >= MAX_WAITING) {
      throw new ToolError('Too many queries are waiting for this database. Try again shortly.');
    }
    return new Promise<void>((resolve, reject) => {
      const wake = () => {
        this.#waiting.delete(wake);
        signal.removeEventListener('abort', wake);
        if (signal.aborted) reject(signal.reason);
        else resolve();
      };
      this.#waiting.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  #takeIdle() {
    // The most recent first, so that the ones a burst opened can expire.
    for (const [connection, timer] of [...this.#idle].reverse()) {
      clearTimeout(timer);
      this.#idle.delete(connection);
      if (connection.alive) return connection;
    }
    return undefined;
  }

  #keep(connection: Connection) {
    if (this.#closed || !connection.alive) return connection.destroy();
    this.#idle.set(connection, setTimeout(() => this.#drop(connection), IDLE_MS).unref());
  }

  #drop(connection: Connection) {
    clearTimeout(this.#idle.get(connection));
    this.#idle.delete(connection);
    connection.destroy();
  }
}
