// What the two wire formats of tasks have in common.
import { ProtocolError } from '@modelcontextprotocol/server';
import { messageOf } from '@plugdeck/core';
import { type Fields, UpstreamError } from '../transport/transport.ts';

const POLL_MS = { least: 100, usual: 1000, most: 10_000 };
// Redacting a longer status at every poll would hold the event loop.
const STATUS_LENGTH = 10_000;

/** How long to wait before the next poll, given what the server suggests. */
export const pollDelay = (suggested: unknown) =>
  typeof suggested === 'number'
    ? Math.min(Math.max(suggested, POLL_MS.least), POLL_MS.most)
    : POLL_MS.usual;

/** A task's status, as words for its caller. */
export const statusOf = ({ statusMessage }: Fields) =>
  typeof statusMessage === 'string' && statusMessage
    ? statusMessage.slice(0, STATUS_LENGTH)
    : 'Working';

/** A failure to follow a task. It drops any claim that nothing was run, since the task has begun. */
export function lostTask(error: unknown): UpstreamError {
  const cause = error instanceof ProtocolError ? 'answered: ' : '';
  return new UpstreamError(`began a task, and then ${cause}${messageOf(error).replace(/\.$/, '')}`);
}
