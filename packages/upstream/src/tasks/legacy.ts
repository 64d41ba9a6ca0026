// The tasks of 2025-11-25: `tasks/result` waits for the end, and questions come as in a plain call.
import { setTimeout as delay } from 'node:timers/promises';
import { RELATED_TASK_META_KEY } from '@modelcontextprotocol/server';
import type { Call } from '@plugdeck/core';
import { isRecord } from '@plugdeck/core/host';
import type { PendingCall } from '../pending-call.ts';
import { request } from '../requests.ts';
import { type Fields, UpstreamError } from '../transport/transport.ts';
import { lostTask, pollDelay, statusOf } from './polling.ts';

/** The task that a message says it belongs to. */
export function relatedTask({ _meta }: Fields): unknown {
  const related = isRecord(_meta) ? _meta[RELATED_TASK_META_KEY] : undefined;
  return isRecord(related) ? related.taskId : undefined;
}

/** A result or question without the server's task id, which means nothing to the caller. */
export function withoutRelatedTask(fields: Fields): Fields {
  if (!isRecord(fields._meta) || !(RELATED_TASK_META_KEY in fields._meta)) return fields;
  const { [RELATED_TASK_META_KEY]: _task, ...meta } = fields._meta;
  const { _meta, ...rest } = fields;
  return Object.keys(meta).length > 0 ? { ...rest, _meta: meta } : rest;
}

/** Passes on a task's status for as long as its result is awaited. Only `tasks/result` can fail it. */
async function reportStatus(pending: PendingCall, task: Fields) {
  const { connection, id } = pending;
  const { taskId } = task;
  for (;;) {
    await delay(pollDelay(task.pollInterval), undefined, { ref: false });
    // A server's own progress says more than its status.
    if (!connection.waiters.has(id) || pending.heardProgress) return;
    if (!pending.call?.hears('progress')) continue;
    task = await request(connection, 'tasks/get', { taskId }).catch(() => task);
    if (!pending.heardProgress) pending.call?.status(statusOf(task));
  }
}

/** Waits for the result of a task. `pending` is the call that takes over from the one that began it. */
export async function awaitResult(pending: PendingCall, call: Call, task: Fields): Promise<Fields> {
  const answer = pending.join(call);
  if (pending.call) pending.connection.start('tasks/result', { taskId: task.taskId }, pending);
  call.becomeTask();
  void reportStatus(pending, task);
  return answer.catch((error: unknown) => {
    throw error instanceof UpstreamError ? lostTask(error) : error;
  });
}
