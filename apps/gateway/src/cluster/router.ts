import { type Arrival, type Replicas, noSession } from '@plugdeck/core/host';
import { handleOwner, sseOwner } from './owner.ts';
import type { Peers } from './peers.ts';
import { hopsOf } from './relay.ts';

/**
 * Sends a request without a Streamable HTTP session to the replica that it names. If that one is
 * lost, the request is served here, where its handle has expired.
 */
export function createRouter(self: string, peers: Peers): Replicas['route'] {
  async function toOthers(arrival: Arrival, owner: string | undefined) {
    const named = await peers.find(owner);
    const relayed =
      (await peers.send(named, arrival)) ||
      (arrival.late && (await peers.sendToAny(arrival, named)));
    return relayed ? ('relayed' as const) : undefined;
  }

  return (arrival) => {
    const stream = sseOwner(arrival);
    const owner = stream ?? handleOwner(arrival);
    if (owner === self) {
      if (!arrival.late) return undefined;
      // The session is about to end, and the sooner its client starts another, the less it loses.
      if (stream) throw noSession();
      return Promise.resolve('ours');
    }
    // A forwarded request is not forwarded again, and is served even during a shutdown: its
    // sender had not yet heard that this replica is stopping.
    if (hopsOf(arrival) > 0) return arrival.late ? Promise.resolve('ours') : undefined;
    return owner || arrival.late ? toOthers(arrival, owner) : undefined;
  };
}
