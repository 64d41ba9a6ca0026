import type { Call, FairQueue } from '@plugdeck/core';
import { PendingCall } from './pending-call.ts';
import type { Upstream } from './upstream.ts';

/**
 * Sends a call in its turn. The turn lasts until the server has answered, and so through the
 * questions that park the call.
 */
export function inTurn<Answer>(
  queue: FairQueue,
  upstream: Upstream,
  call: Call,
  send: Parameters<typeof upstream.use<Answer>>[0],
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const turn = async () => {
      let pending: unknown;
      await upstream
        .use((connection) => {
          const id = connection.nextId;
          const answer = send(connection);
          pending = connection.waiters.get(id);
          return answer;
        })
        .then(resolve, reject);
      const parked = pending instanceof PendingCall && pending.open ? pending : undefined;
      if (parked) await new Promise<void>((end) => (parked.onEnd = end));
    };
    queue.run(turn, call).catch(reject);
  });
}
