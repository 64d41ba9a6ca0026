import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Format } from '../storage/records.ts';

const common = {
  taskId: z.string(),
  statusMessage: z.string().optional(),
  createdAt: z.string(),
  lastUpdatedAt: z.string(),
  ttlMs: z.number(),
};

// Made on first use: only a task from another process is ever parsed.
const schema = z.lazy(() =>
  z.object({
    owner: z.string(),
    rights: z.string(),
    task: z.discriminatedUnion('status', [
      z.object({ ...common, status: z.literal(['working', 'cancelled']) }),
      z.object({ ...common, status: z.literal('completed'), result: z.looseObject({}) }),
      z.object({
        ...common,
        status: z.literal('failed'),
        error: z.object({ code: z.number(), message: z.string(), data: z.unknown().optional() }),
      }),
    ]),
  }),
);

/** A task as it is stored: once when it begins, and again when it has ended. */
export type TaskRecord = z.output<typeof schema>;

/** The stored format of tasks. */
export const TASK_FORMAT: Format<TaskRecord> = { kind: 'tasks', version: 1, schema };

/** How a task ended. */
export type Ending = { statusMessage?: string } & (
  | { status: 'completed'; result: Record<string, unknown> }
  | { status: 'failed'; error: { code: number; message: string; data?: unknown } }
  | { status: 'cancelled' }
);

/** The ending of a task that gives no result. */
export const failure = (
  message: string,
  code: number = ProtocolErrorCode.InternalError,
  data?: unknown,
): Ending => ({ status: 'failed', statusMessage: message, error: { code, message, data } });

/** What a caller is told of work that did not get to its end. */
export const MAY_BE_DONE = 'It may have taken effect: check before you repeat it.';

/** The ending of a task whose process stopped first. */
export const CUT_OFF = failure(
  `The server stopped before this task finished, and will not run it again. ${MAY_BE_DONE}`,
);

/** The same record with this ending, and nothing of an earlier one. */
export function endedWith(record: TaskRecord, ending: Ending, at?: Date): TaskRecord {
  const { taskId, createdAt, ttlMs } = record.task;
  const lastUpdatedAt = at?.toISOString() ?? record.task.lastUpdatedAt;
  return { ...record, task: { taskId, createdAt, lastUpdatedAt, ttlMs, ...ending } };
}

/** How long a record is still kept. */
export const msLeft = ({ task }: TaskRecord) =>
  Date.parse(task.createdAt) + task.ttlMs - Date.now();
