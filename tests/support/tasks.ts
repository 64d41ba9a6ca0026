import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { expect } from 'vitest';
import { connectClient, fixture } from './gateway.ts';
import { logged } from './team.ts';

/** The plugin whose tools run long. */
export const LONG = fixture('tasks-plugin.js');

/** The SDK's client with its tasks extension. `start` makes a call that must become a task. */
export async function taskClient(to, options = {}) {
  const tasks = new TasksClientExtension();
  const client = await connectClient(to, { ...options, extensions: [tasks] });
  const call = (name, args = {}) => tasks.callTool({ name, arguments: args });
  return {
    client,
    tasks,
    call,
    start: async (name, args) => {
      const answer = await call(name, args);
      expect(answer).toMatchObject({ kind: 'task' });
      return answer.task.taskId;
    },
    end: (id) => tasks.waitFor(id, { pollIntervalMs: 30 }),
    /** Waits until a task has these fields, and gives it. */
    reaches: async (id, fields) => {
      await expect.poll(() => tasks.get(id)).toMatchObject(fields);
      return tasks.get(id);
    },
  };
}

/** The marks of the work that a gateway has logged as `started` or `stopped`. */
export const marks = (gateway, event) => logged(gateway, event).map(({ mark }) => mark);

/** A form's answer. */
export const named = (name) => ({ action: 'accept', content: { name } });
