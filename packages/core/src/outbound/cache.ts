import { LRUCache } from 'lru-cache';
import { untilAborted } from './abort.ts';

/** The bounds of a `LoadingCache`. */
export interface CacheOptions<Value> {
  /** Values kept at most. The least recently used goes first. */
  max: number;
  /** How long a value stays good; 0 keeps it out. */
  ttlMs: number | ((value: Value) => number);
}

interface Load<Value> {
  result: Promise<Value>;
  controller: AbortController;
  callers: number;
}

/** Keeps loaded values, and merges concurrent loads of one key. A failure is never kept. */
export class LoadingCache<Value> {
  readonly #kept: LRUCache<string, { value: Value; expires: number }>;
  readonly #loads = new Map<string, Load<Value>>();
  readonly #ttlMs: (value: Value) => number;

  constructor({ max, ttlMs }: CacheOptions<Value>) {
    this.#kept = new LRUCache({ max });
    this.#ttlMs = typeof ttlMs === 'number' ? () => ttlMs : ttlMs;
  }

  /** The value, if it is kept and still good. */
  peek(key: string): Value | undefined {
    const entry = this.#kept.get(key);
    // The wall clock, because the monotonic one stops while a laptop sleeps.
    return entry && Date.now() < entry.expires ? entry.value : undefined;
  }

  /** Keeps a value that was loaded some other way. */
  set(key: string, value: Value): void {
    const ttlMs = this.#ttlMs(value);
    if (ttlMs > 0) this.#kept.set(key, { value, expires: Date.now() + ttlMs });
  }

  /**
   * The kept value, or what `load` gives. `signal` ends this caller's wait; the signal that `load`
   * receives aborts only when every caller has left.
   */
  async get(
    key: string,
    load: (signal: AbortSignal) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    const kept = this.peek(key);
    if (kept !== undefined) return kept;
    signal?.throwIfAborted();
    const shared = this.#loads.getOrInsertComputed(key, () => this.#start(key, load));
    shared.callers++;
    try {
      return await untilAborted(shared.result, signal);
    } finally {
      if (--shared.callers === 0) {
        this.#loads.delete(key);
        if (signal?.aborted) shared.controller.abort(signal.reason);
      }
    }
  }

  #start(key: string, load: (signal: AbortSignal) => Promise<Value>) {
    const controller = new AbortController();
    const result = load(controller.signal).then((value) => {
      this.set(key, value);
      return value;
    });
    return { result, controller, callers: 0 };
  }
}
