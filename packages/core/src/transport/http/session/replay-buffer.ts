import type { Caller } from '../../../plugin/call.ts';
import { nextToEvict } from '../../../sharing/eviction.ts';

/** How long a stream's events are kept after its latest one. */
export const REPLAY_MS = 300_000;

/** A stream that keeps its events for a client that may come back. */
export interface Replayable {
  readonly caller: Caller;
  /** Drops its events. */
  forget(): void;
}

/** One caller's streams, the least recently written first. */
interface Share {
  bytes: number;
  streams: Map<Replayable, { bytes: number; at: number }>;
}

/** Bounds the events of all streams together. The caller who has the most loses its oldest stream's. */
export class ReplayBuffer {
  readonly #limit: number;
  readonly #shares = new Map<string, Share>();
  #bytes = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Records how much a stream holds now, and makes room for that. */
  hold(stream: Replayable, bytes: number): void {
    this.#release(stream);
    const share = this.#shares.getOrInsertComputed(stream.caller.id, () => ({
      bytes: 0,
      streams: new Map(),
    }));
    share.streams.set(stream, { bytes, at: performance.now() });
    share.bytes += bytes;
    this.#bytes += bytes;
    if (bytes > this.#limit) return this.drop(stream);
    while (this.#bytes > this.#limit) {
      const [, largest] =
        nextToEvict(this.#shares, { callerOf: ([id]) => id, weightOf: ([, one]) => one.bytes }) ??
        [];
      const [oldest = stream] = largest?.streams.keys() ?? [];
      this.drop(oldest);
    }
  }

  drop(stream: Replayable): void {
    this.#release(stream);
    stream.forget();
  }

  /** Drops what is older than `REPLAY_MS`. */
  sweep(): void {
    const oldest = performance.now() - REPLAY_MS;
    for (const { streams } of this.#shares.values())
      for (const [stream, { at }] of streams) if (at < oldest) this.drop(stream);
  }

  #release(stream: Replayable) {
    const share = this.#shares.get(stream.caller.id);
    const held = share?.streams.get(stream);
    if (!share || !held) return;
    share.streams.delete(stream);
    share.bytes -= held.bytes;
    this.#bytes -= held.bytes;
    if (share.streams.size === 0) this.#shares.delete(stream.caller.id);
  }
}
