/** What a pool holds. */
export interface Pooled {
  /** False once it is closed, by either side. */
  readonly alive: boolean;
  destroy(): void;
}

const IDLE_MS = 30_000;

/** Connections, opened when needed and closed when idle. The source's queue bounds their number. */
export class Pool<Connection extends Pooled> {
  readonly #idle = new Map<Connection, NodeJS.Timeout>();
  #closed = false;
  readonly connect: () => Promise<Connection>;

  constructor(connect: () => Promise<Connection>) {
    this.connect = connect;
  }

  /** Lends a connection to `work`, which destroys it if it must not be used again. */
  async use<Value>(signal: AbortSignal, work: (connection: Connection) => Promise<Value>) {
    signal.throwIfAborted();
    const connection = this.#takeIdle() ?? (await this.connect());
    try {
      signal.throwIfAborted();
      return await work(connection);
    } finally {
      this.#keep(connection);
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
