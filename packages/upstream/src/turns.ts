import type { Call, FairQueue } from '@plugdeck/core';
import { PendingCall } from './pending-call.ts';
import type { Fields } from './transport/transport.ts';
import type { Upstream } from './upstream.ts';

/**
 * Sends a call in its turn. The turn lasts until the server has answered, and so through the
 * questions that park the call. If the answer is a task, it lasts until that has ended.
 */
export function inTurn(
  queue: FairQueue,
  upstream: Upstream,
  call: Call,
  send: Parameters<typeof upstream.use<Fields>>[0],
): Promise<Fields> {
  return new Promise((resolve, reject) => {
    const turn = async () => {
      let pending: unknown;
      let task: Promise<void> | undefined;
      const answered = (answer: Fields) => {
        const { resultType, taskId } = answer;
        if (resultType === 'task' && typeof taskId === 'string') task = upstream.tasks.open(taskId);
        resolve(answer);
      };
      await upstream
        .use((connection) => {
          const id = connection.nextId;
          const answer = send(connection);
          pending = connection.waiters.get(id);
          return answer;
        })
        .then(answered, reject);
      const parked = pending instanceof PendingCall && pending.open ? pending : undefined;
      if (parked) await new Promise<void>((end) => (parked.onEnd = end));
      await task;
    };
    queue.run(turn, call).catch(reject);
  });
}
