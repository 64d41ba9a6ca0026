import type { Arrival } from '@plugdeck/core/host';
import type { Presence } from './messages.ts';
import { relay } from './relay.ts';
import type { Roster } from './roster.ts';

/** The other replicas, as places to send a request to. */
export class Peers {
  readonly #roster: Roster;
  readonly #shutdownMs: number;
  readonly #lookUp: (owner: string) => Promise<void>;

  /** `lookUp` asks Redis for a replica, and notes it in the roster. */
  constructor(roster: Roster, shutdownMs: number, lookUp: (owner: string) => Promise<void>) {
    this.#roster = roster;
    this.#shutdownMs = shutdownMs;
    this.#lookUp = lookUp;
  }

  /** Whether any takes new work. */
  get anyReady(): boolean {
    return this.#roster.ready().length > 0;
  }

  /** The replica with this name, unless it has stopped listening. */
  async find(owner: string | undefined): Promise<Presence | undefined> {
    if (owner === undefined) return undefined;
    if (!this.#roster.get(owner)) await this.#lookUp(owner);
    const peer = this.#roster.get(owner);
    return peer?.stage === 'gone' ? undefined : peer;
  }

  /** Has a replica answer the request. False if there is none, or it is lost. */
  async send(peer: Presence | undefined, arrival: Arrival): Promise<boolean> {
    return peer !== undefined && relay(peer.address, arrival, this.#shutdownMs);
  }

  /** Has any replica that takes new work answer it. */
  async sendToAny(arrival: Arrival, except?: Presence): Promise<boolean> {
    const others = this.#roster.ready().filter((peer) => peer !== except);
    const first = Math.floor(Math.random() * others.length);
    for (const peer of [...others.slice(first), ...others.slice(0, first)])
      if (await this.send(peer, arrival)) return true;
    return false;
  }
}
