import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import {
  type TaskAccess,
  type TaskToolResult,
  TasksExtension,
  declaresTasksExtension,
} from '@modelcontextprotocol/server/ext/tasks';
import type { Unanswered } from '../call/ask.ts';
import type { Request } from '../call/pipeline.ts';
import type { RequestContext } from '../call/request-context.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Result } from '../plugin/deck.ts';
import { LongCall } from '../tasks/long-call.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { Channel } from '../transport/channel.ts';

/** Runs a tool call that may become a task. For a client that takes none, it does nothing. */
export type CallAsTask = (
  request: Request,
  context: RequestContext,
  sdk: ServerContext,
  project: (result: CallToolResult) => CallToolResult,
) => Promise<Result | Unanswered | TaskToolResult> | undefined;

/** The SDK's tasks extension, over a server's tasks. */
export function bindTasks(kernel: Kernel, tasks: Tasks, channel: Channel) {
  // The SDK tells a store only a string about the caller. That is the request's id on the channel.
  const callerOf = ({ principal = '' }: TaskAccess = {}) => channel.pendingOf(principal).caller;
  const afterMs = kernel.limits.taskAfterSeconds * 1000;
  const extension = new TasksExtension(
    {
      create: (params) => tasks.create(callerOf(params), String(params.context?.tool), params),
      get: (id, access) => tasks.get(id, callerOf(access)),
      update: (id, responses, access) => tasks.update(id, callerOf(access), responses),
      cancel: (id, access) => tasks.cancel(id, callerOf(access)),
    },
    {
      principal: ({ mcpReq }) => String(mcpReq.id),
      defaultPollIntervalMs: Math.round(Math.min(Math.max(afterMs, 100), 1000)),
    },
  );
  const call: CallAsTask = (request, context, sdk, project) =>
    declaresTasksExtension(sdk)
      ? new LongCall(kernel, tasks, request, context, {
          create: (tool) => extension.create(sdk, { context: { tool } }),
          project: (result) => project(result as CallToolResult),
        }).answer
      : undefined;
  return { extension, call };
}
