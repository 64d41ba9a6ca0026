import { LRUCache } from 'lru-cache';
import { FairQueue, type JobOwner } from '../sharing/fair-queue.ts';
import { untilAborted } from './abort.ts';
import { OutboundError } from './failure.ts';

/** Limits the requests to each host: how many run at once, and the pause between them. */
export class HostQueue {
  readonly #hosts: LRUCache<string, { queue: FairQueue; nextAt: number }>;
  readonly #minIntervalMs: number;

  constructor(concurrency: number, minIntervalMs: number) {
    const memoMethod = (host: string) => {
      const message = `Too many requests wait for ${host}. Try again shortly.`;
      const busy = () => new OutboundError('busy', message);
      return { queue: new FairQueue({ concurrency, busy }), nextAt: 0 };
    };
    this.#hosts = new LRUCache({ max: 1000, memoMethod });
    this.#minIntervalMs = minIntervalMs;
  }

  /** Runs `send` when it is its turn. */
  run<Value>(name: string, owner: JobOwner, send: () => Promise<Value>): Promise<Value> {
    const host = this.#hosts.memo(name);
    const paced = async () => {
      for (let waitMs; (waitMs = host.nextAt - performance.now()) > 0;) {
        await untilAborted(new Promise((resolve) => setTimeout(resolve, waitMs)), owner.signal);
      }
      const pause = () => (host.nextAt = performance.now() + this.#minIntervalMs);
      pause();
      // The host counts from when a request reached it, which may be as late as its answer.
      return send().finally(pause);
    };
    return host.queue.run(paced, owner);
  }
}
