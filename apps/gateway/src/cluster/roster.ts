import { setTimeout as delay } from 'node:timers/promises';
import type { Presence } from './messages.ts';

/** How long a replica counts as alive after its last heartbeat. */
export const ALIVE_MS = 10_000;

const MOST = 1000;
const CHECK_MS = 100;

/** The other replicas, by the name that they put in session ids and handles. */
export class Roster {
  readonly #peers = new Map<string, Presence & { seen: number }>();

  /** Records a heartbeat, and says whether the replica is new here. */
  note(owner: string, presence: Presence): boolean {
    const known = this.#peers.has(owner);
    if (!known && this.#peers.size >= MOST) return false;
    this.#peers.set(owner, { ...presence, seen: performance.now() });
    return !known;
  }

  get(owner: string): Presence | undefined {
    return this.#peers.get(owner);
  }

  /** Waits for a replica's next heartbeat, and says whether it came before one was `lateMs` old. */
  async beats(owner: string, lateMs: number): Promise<boolean> {
    const last = this.#peers.get(owner)?.seen ?? -Infinity;
    while (performance.now() - last < lateMs) {
      const peer = this.#peers.get(owner);
      if (!peer || peer.stage === 'gone') return false;
      if (peer.seen > last) return true;
      await delay(CHECK_MS);
    }
    return false;
  }

  owners(): string[] {
    return [...this.#peers.keys()];
  }

  /** The replicas that take new work. */
  ready(): Presence[] {
    return [...this.#peers.values()].filter(({ stage }) => stage === 'ready');
  }

  /** The resources that the clients of any of them subscribe to. */
  subscriptions(): Set<string> {
    return new Set([...this.#peers.values()].flatMap((peer) => peer.subscriptions));
  }

  /** Forgets replicas with no recent heartbeat. While Redis is down none arrives, so all are kept. */
  sweep(redisUp: boolean): void {
    const now = performance.now();
    for (const [owner, peer] of this.#peers) {
      if (!redisUp) peer.seen = now;
      else if (now - peer.seen > ALIVE_MS) this.#peers.delete(owner);
    }
  }
}
