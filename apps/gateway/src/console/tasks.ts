import type { Caller } from '@plugdeck/core';
import { HttpError, type RunningTask, type Tasks } from '@plugdeck/core/host';
import { identify } from '../access/identify.ts';
import { isAdmin } from '../access/index.ts';
import type { ListedTask } from './api.ts';

/** The running tasks of one process, or of all replicas. */
export type TaskList = Pick<Tasks, 'list' | 'dismiss'>;

async function visibleTo(caller: Caller, tasks: TaskList): Promise<RunningTask[]> {
  const all = await tasks.list();
  const { owner } = identify(caller);
  return isAdmin(caller) ? all : all.filter((task) => task.owner === owner);
}

/** The running tasks that a caller may see: its own, or as an administrator everyone's. */
export async function listTasks(caller: Caller, tasks: TaskList): Promise<ListedTask[]> {
  const visible = await visibleTo(caller, tasks);
  return visible.map(({ owner: _owner, createdAt, ...task }) => ({
    ...task,
    ms: Date.now() - Date.parse(createdAt),
  }));
}

/** Cancels a task that the caller may see. */
export async function cancelTask(caller: Caller, tasks: TaskList, id: unknown): Promise<true> {
  const task = (await visibleTo(caller, tasks)).find(({ taskId }) => taskId === id);
  if (!task) throw new HttpError(404, 'This task is not running. It may have just ended.');
  tasks.dismiss(task.taskId);
  return true;
}
