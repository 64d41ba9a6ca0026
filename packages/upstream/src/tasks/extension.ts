// The tasks extension of 2026-07-28: `tasks/get` holds the status, the questions and the result.
import { setTimeout as delay } from 'node:timers/promises';
import type { InputRequest } from '@modelcontextprotocol/server';
import { TASKS_EXTENSION_ID } from '@modelcontextprotocol/server/ext/tasks';
import type { Call } from '@plugdeck/core';
import { Unanswered, isRecord } from '@plugdeck/core/host';
import * as z from 'zod';
import { protocolError } from '../connection.ts';
import { request } from '../requests.ts';
import { type Fields, UpstreamError } from '../transport/transport.ts';
import type { Upstream } from '../upstream.ts';
import { lostTask, pollDelay, statusOf } from './polling.ts';

/** What a request declares among its `extensions`, so that it may be answered with a task. */
export const TAKES_TASKS = { [TASKS_EXTENSION_ID]: {} };

// A task may outlive its server's restart, so a server that is away is given this long.
const AWAY_MS = 30_000;

/** Where a call was when it stopped for a task's questions. */
const placeSchema = z.object({ taskId: z.string(), answered: z.array(z.string()) });

/** A task at a server, as one run of its caller's call follows it. */
class RemoteTask {
  readonly #upstream: Upstream;
  readonly #taskId: string;
  readonly #call: Call;
  /** A poll may still list a question that was just answered. */
  readonly #answered: Set<string>;

  constructor(upstream: Upstream, call: Call, place: z.output<typeof placeSchema>) {
    this.#upstream = upstream;
    this.#call = call;
    this.#taskId = place.taskId;
    this.#answered = new Set(place.answered);
  }

  async follow(inputResponses: Fields = {}): Promise<Fields> {
    const { tasks } = this.#upstream;
    void tasks.open(this.#taskId);
    try {
      const result = await this.#poll(inputResponses);
      tasks.end(this.#taskId);
      return result;
    } catch (error) {
      tasks[error instanceof Unanswered ? 'park' : 'end'](this.#taskId);
      throw error;
    }
  }

  async #poll(inputResponses: Fields) {
    const call = this.#call;
    const { signal } = call;
    call.onStop(() => signal.reason instanceof Unanswered || this.#cancel());
    call.becomeTask();
    if (Object.keys(inputResponses).length > 0) await this.#send('update', { inputResponses });
    for (const key of Object.keys(inputResponses)) this.#answered.add(key);

    for (;;) {
      const task = await this.#send('get');
      const { status, result, error } = task;
      if (status === 'completed' && isRecord(result)) return result;
      if (status === 'failed') throw protocolError(error);
      if (status === 'cancelled') throw new UpstreamError('cancelled the task of this call');
      if (status === 'input_required') this.#askCaller(task.inputRequests);
      else if (status !== 'working') throw new UpstreamError('sent a task that is not valid MCP');
      call.status(statusOf(task));
      await delay(pollDelay(task.pollIntervalMs), undefined, { signal });
    }
  }

  /** Ends this run with the task's questions, if it has new ones. */
  #askCaller(listed: unknown) {
    const all = Object.entries(isRecord(listed) ? listed : {});
    const open = all.filter(([key]) => !this.#answered.has(key));
    if (open.length === 0) return;
    const requests = Object.fromEntries(open) as Record<string, InputRequest>;
    const state = { taskId: this.#taskId, answered: [...this.#answered] };
    try {
      throw this.#call.suspend({ requests, state, abandon: () => this.#cancel() });
    } catch (error) {
      // Any other error says that this caller cannot be asked, so the task would wait for ever.
      if (!(error instanceof Unanswered)) this.#cancel();
      throw error;
    }
  }

  #request(action: string, params?: Fields) {
    const all = { ...params, taskId: this.#taskId };
    return this.#upstream.use((connection) =>
      request(connection, `tasks/${action}`, all, { extensions: TAKES_TASKS }),
    );
  }

  /** Both a poll and an answer are safe to send twice. */
  async #send(action: 'get' | 'update', params?: Fields) {
    const until = performance.now() + AWAY_MS;
    for (;;) {
      try {
        return await this.#request(action, params);
      } catch (error) {
        if (!(error instanceof UpstreamError) || performance.now() > until) {
          this.#cancel();
          throw lostTask(error);
        }
      }
      await delay(pollDelay(undefined), undefined, { signal: this.#call.signal });
    }
  }

  // The caller has its outcome by now, and a server drops a forgotten task by itself.
  #cancel() {
    this.#request('cancel').catch(() => {});
    this.#upstream.tasks.end(this.#taskId);
  }
}

/** Polls a server's task, and gives its result. The caller's call becomes a task too, if it can. */
export function followTask(upstream: Upstream, call: Call, { taskId }: Fields): Promise<Fields> {
  if (typeof taskId !== 'string') throw new UpstreamError('began a task that has no id');
  return new RemoteTask(upstream, call, { taskId, answered: [] }).follow();
}

/** Gives a task the answers that a call comes back with, and goes on polling. */
export function resumeTask(upstream: Upstream, call: Call): Promise<Fields> | undefined {
  const place = call.resumed && placeSchema.safeParse(call.resumed.state).data;
  return place && new RemoteTask(upstream, call, place).follow(call.resumed?.answers);
}
