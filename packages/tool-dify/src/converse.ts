import { type Call, type Logger, ToolError, isToolError, messageOf } from '@plugdeck/core';
import type { DifyApp, Message } from './app.ts';
import { Turn } from './turn.ts';

const PROGRESS_EVERY_MS = 250;
/** How long a cancelled call still listens for the id that its task can be stopped by. */
const TASK_ID_WAIT_MS = 5000;

/** Sends one message and gathers its answer. However this ends, the task is not left running. */
export async function converse(
  app: DifyApp,
  message: Message,
  call: Call,
  log: Logger,
): Promise<Turn> {
  const turn = new Turn();
  try {
    await listen(app, message, call, turn);
    if (turn.failure) throw new ToolError(turn.failure);
    if (!turn.answered) throw new ToolError('The stream from Dify ended before the answer did.');
    return turn;
  } catch (error) {
    if (turn.taskId && !turn.ended) {
      await app.stop(turn.taskId, message.user).catch((failure: unknown) => {
        log.warn('A Dify task could not be stopped.', {
          task: turn.taskId,
          error: messageOf(failure),
        });
      });
    }
    call.signal.throwIfAborted();
    // Only the news that follows a whole answer was lost.
    if (turn.answered && !turn.failure) return turn;
    if (!isToolError(error) || !turn.conversationId) throw error;
    const state = `The app received the message, in conversation_id ${turn.conversationId}; it was not sent again.`;
    throw new ToolError(`${error.message} ${state}`);
  }
}

async function listen(app: DifyApp, message: Message, call: Call, turn: Turn) {
  call.signal.throwIfAborted();
  const line = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const cancel = () => (timer = setTimeout(() => line.abort(), turn.taskId ? 0 : TASK_ID_WAIT_MS));
  call.signal.addEventListener('abort', cancel, { once: true });
  let [events, reportedAt] = [0, -Infinity];
  try {
    for await (const event of app.send(message, line.signal, call.caller)) {
      turn.hear(event);
      if (turn.taskId) call.signal.throwIfAborted();
      if (turn.complete) return;
      events++;
      if (performance.now() - reportedAt < PROGRESS_EVERY_MS) continue;
      reportedAt = performance.now();
      call.progress(events, undefined, turn.activity.slice(0, 200));
    }
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener('abort', cancel);
  }
}
