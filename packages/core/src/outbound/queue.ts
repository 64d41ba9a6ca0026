import { OutboundError } from './failure.ts';

const MAX_WAITING = 256;

interface Lane {
  running: number;
  waiting: Set<() => void>;
  /** Set during the pause between two requests. */
  pause?: NodeJS.Timeout;
}

/** Takes turns per host. A host is forgotten once nothing runs, waits or pauses. */
export class HostQueue {
  readonly #lanes = new Map<string, Lane>();
  private readonly concurrency: number;
  private readonly minIntervalMs: number;

  constructor(concurrency: number, minIntervalMs: number) {
    this.concurrency = concurrency;
    this.minIntervalMs = minIntervalMs;
  }

  /** Runs `send` when it is its turn. */
  async run<Value>(host: string, signal: AbortSignal, send: () => Promise<Value>): Promise<Value> {
    signal.throwIfAborted();
    const lane = this.#lanes.get(host) ?? { running: 0, waiting: new Set() };
    if (lane.waiting.size >= MAX_WAITING) {
      throw new OutboundError('busy', `Too many requests wait for ${host}. Try again shortly.`);
    }
    this.#lanes.set(host, lane);
    await new Promise<void>((resolve, reject) => {
      const leave = () => {
        lane.waiting.delete(start);
        reject(signal.reason);
      };
      const start = () => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      signal.addEventListener('abort', leave, { once: true });
      lane.waiting.add(start);
      this.#advance(host, lane);
    });
    try {
      return await send();
    } finally {
      lane.running--;
      // The host counts from when a request reached it, which is as late as this.
      this.#pause(host, lane);
      this.#advance(host, lane);
    }
  }

  #advance(host: string, lane: Lane) {
    for (const start of lane.waiting) {
      if (lane.pause || lane.running >= this.concurrency) return;
      lane.waiting.delete(start);
      lane.running++;
      this.#pause(host, lane);
      start();
    }
    if (!lane.pause && lane.running === 0) this.#lanes.delete(host);
  }

  #pause(host: string, lane: Lane) {
    if (this.minIntervalMs === 0) return;
    clearTimeout(lane.pause);
    // Whoever waits has a deadline, and that timer keeps the process alive.
    lane.pause = setTimeout(() => {
      lane.pause = undefined;
      this.#advance(host, lane);
    }, this.minIntervalMs).unref();
  }
}
