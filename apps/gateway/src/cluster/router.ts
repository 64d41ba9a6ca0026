import { type Arrival, type Replicas, noSession } from '@plugdeck/core/host';
import type { Presence } from './messages.ts';
import { handleOwner, sessionOwner } from './owner.ts';
import { RELAYED, relay } from './relay.ts';

/** What the router knows of the replicas. */
export interface Directory {
  readonly self: string;
  find(owner: string): Promise<Presence | undefined>;
  ready(): Presence[];
}

/**
 * Sends a request to the replica that it names. If that one is lost, the request is served here,
 * where its session is not found (404) and its handle has expired.
 */
export function createRouter(directory: Directory, shutdownMs: number): Replicas['route'] {
  async function toOthers(arrival: Arrival, owner: string | undefined) {
    const named = owner === undefined ? undefined : await directory.find(owner);
    const others = arrival.late ? directory.ready().filter((peer) => peer !== named) : [];
    const first = Math.floor(Math.random() * others.length);
    for (const peer of [named, ...others.slice(first), ...others.slice(0, first)]) {
      if (!peer || peer.stage === 'gone') continue;
      if (await relay(peer.address, arrival, shutdownMs)) return 'relayed' as const;
    }
    return undefined;
  }

  return (arrival) => {
    const session = sessionOwner(arrival);
    const owner = session ?? handleOwner(arrival);
    if (owner === directory.self) {
      if (!arrival.late) return undefined;
      // The session is about to end, and the sooner its client starts another, the less it loses.
      if (session) throw noSession();
      return Promise.resolve('ours');
    }
    // A forwarded request is never forwarded again, and is served even during a shutdown: its
    // sender had not yet heard that this replica is stopping.
    if (RELAYED in arrival.request.headers)
      return arrival.late ? Promise.resolve('ours') : undefined;
    return owner || arrival.late ? toOthers(arrival, owner) : undefined;
  };
}
