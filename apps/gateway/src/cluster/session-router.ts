import {
  type Arrival,
  HttpError,
  type MovableSessions,
  type Replicas,
  cancelledBy,
  ownerOf,
} from '@plugdeck/core/host';
import { LRUCache } from 'lru-cache';
import { callOwner } from './owner.ts';
import type { Peers } from './peers.ts';
import { hopsOf } from './relay.ts';

// While a session moves, a request may follow it for a few steps. It must never go in circles.
const MOST_HOPS = 4;

/** What a `SessionRouter` works with. */
export interface SessionRouterOptions {
  self: string;
  own: MovableSessions;
  peers: Peers;
  /** For how many sessions it remembers where they have moved. */
  most: number;
  /** Applies to take a session over from a process. Gives the first replica that did, if Redis is up. */
  claim: (id: string, from: string) => Promise<string | undefined>;
  /** Tells a replica that seemed lost that a session of its own is now served here. */
  displace: (owner: string) => void;
}

type Routed = Awaited<ReturnType<Replicas['route']>>;

/**
 * Brings a session's requests to its home: the one replica that serves it. At first that is the one
 * named in its id. When the home drains or is lost, the first replica to claim the session restores
 * it and becomes its home. Calls that have begun finish where they are.
 */
export class SessionRouter {
  readonly #options: SessionRouterOptions;
  readonly #homes: LRUCache<string, string>;
  #draining = false;
  #checking?: Promise<void>;
  #checkDue = false;

  constructor(options: SessionRouterOptions) {
    this.#options = options;
    this.#homes = new LRUCache({ maxSize: options.most, sizeCalculation: () => 1 });
  }

  /** See `Replicas.route`. */
  route(arrival: Arrival, id: string): ReturnType<Replicas['route']> {
    const { self, own } = this.#options;
    const cancelled = cancelledBy(arrival.body);
    const running =
      cancelled === undefined ? callOwner(arrival) : own.processRunning(id, cancelled);
    if (running === self) return undefined;
    if (running === undefined && own.holds(id) && !this.#draining) return undefined;
    return this.#follow(arrival, id, running);
  }

  /** Lets the others take this replica's sessions over. */
  drain(): void {
    this.#draining = true;
    if (this.#options.peers.anyReady) this.#options.own.endStreams();
  }

  /** Stores every session again, and lets go of those that have moved. One check runs at a time. */
  recheck(): void {
    if (this.#checkDue) return;
    this.#checkDue = true;
    this.#checking = Promise.resolve(this.#checking).then(() => {
      this.#checkDue = false;
      return this.#options.own.recheck();
    });
  }

  async #follow(arrival: Arrival, id: string, running?: string): Promise<Routed> {
    const { self, own, peers } = this.#options;
    const hops = hopsOf(arrival);
    if (hops >= MOST_HOPS) return 'ours';
    if (await peers.send(await peers.find(running), arrival)) return 'relayed';
    if (own.holds(id) && !this.#draining) return undefined;

    // The usual way needs no look at the record.
    const known = this.#homes.get(id) ?? ownerOf(id);
    const expected = known === self ? undefined : await peers.find(known);
    const lost = expected?.stage === 'ready' ? known : undefined;
    if (lost && (await peers.send(expected, arrival))) return 'relayed';

    const home = await own.processOf(id, arrival.caller);
    if (home !== undefined) return this.#toHome(arrival, id, home, lost);
    // It has ended, or Redis is down or came back empty. Then only a replica that has it can tell.
    if (own.holds(id) || lost || hops > 0) return 'ours';
    const asked = expected ? peers.send(expected, arrival) : peers.sendToAny(arrival);
    return (await asked) ? 'relayed' : 'ours';
  }

  /** Goes from the home in the record to each that has claimed the session since. */
  async #toHome(arrival: Arrival, id: string, recorded: string, lost?: string): Promise<Routed> {
    const { self, own, peers, claim, displace } = this.#options;
    if (arrival.late && hopsOf(arrival) === 0)
      return (await peers.sendToAny(arrival)) ? 'relayed' : undefined;
    let home: string | undefined = recorded;
    for (let step = 0; home !== undefined && step < MOST_HOPS; step++) {
      if (home === self) {
        await own.restore(id, arrival.caller);
        // One that drains looks at the record for each request, and needs no telling.
        if (recorded !== self && (await peers.find(recorded))?.stage !== 'draining')
          displace(recorded);
        return 'ours';
      }
      this.#homes.set(id, home);
      const peer = home === lost ? undefined : await peers.find(home);
      const takesIt = peer?.stage === 'ready' || !arrival.work;
      if (takesIt && (await peers.send(peer, arrival))) return 'relayed';
      home = await claim(id, home);
    }
    const message = 'The session is moving to another replica; nothing was run. Try again.';
    throw new HttpError(503, message, { 'retry-after': '1' });
  }
}
