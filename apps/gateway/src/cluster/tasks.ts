import { Records, type RunningTask, type Storage, type Tasks } from '@plugdeck/core/host';
import * as z from 'zod';
import type { Message } from './messages.ts';
import { ALIVE_MS } from './roster.ts';

const task: z.ZodType<RunningTask> = z.object({
  taskId: z.string(),
  createdAt: z.string(),
  statusMessage: z.string().optional(),
  tool: z.string(),
  caller: z.string(),
  owner: z.string(),
  asking: z.boolean(),
});

const FORMAT = { kind: 'running-tasks', version: 1, schema: z.object({ tasks: z.array(task) }) };

/** What sharing tasks needs of the cluster. */
interface Peers {
  self: string;
  storage: Storage;
  others(): string[];
  publish(message: Pick<Message, 'dismissed'>): void;
}

/** Lets an operator see and cancel every replica's running tasks on any of them. */
export function shareTasks(own: Tasks, peers: Peers) {
  const lists = new Records(peers.storage, FORMAT);
  let shared = false;
  return {
    /** Runs with each heartbeat, so a write that fails is soon made up for. */
    async announce(): Promise<void> {
      if (own.size === 0 && !shared) return;
      const tasks = await own.list();
      shared = tasks.length > 0;
      await lists.set(peers.self, { tasks }, ALIVE_MS).catch(() => {});
    },
    /** While Redis is down, only this replica's. */
    async list(): Promise<RunningTask[]> {
      const theirs = peers.others().map((peer) => lists.get(peer).catch(() => undefined));
      const all = [await own.list(), ...(await Promise.all(theirs)).map((one) => one?.tasks ?? [])];
      return all.flat().sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
    },
    dismiss(taskId: string): void {
      own.dismiss(taskId);
      peers.publish({ dismissed: taskId });
    },
    hear({ dismissed }: Message): void {
      if (dismissed) own.dismiss(dismissed);
    },
  };
}
