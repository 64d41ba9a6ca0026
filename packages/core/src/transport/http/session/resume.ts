import type { ServerResponse } from 'node:http';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { errorResponse } from '../../message.ts';
import type { Replies } from '../replies.ts';
import { HttpError, eventOf } from '../respond.ts';
import { ANSWERED, type EventId, decodeAwaited, formatEventId } from './event-id.ts';
import type { Session } from './session.ts';
import type { SessionStore } from './store.ts';

const LOST = {
  code: ProtocolErrorCode.InternalError,
  message:
    'The connection broke, and the answer is no longer kept. ' +
    'The call may have run: check before you repeat it.',
};

/**
 * Goes on with a call's stream after the event `last`: from memory, else with the answers that an
 * earlier process stored, else with an error for each request, so that no client waits in vain.
 */
export async function resumeCall(
  { session, store, replies }: { session: Session; store?: SessionStore; replies: Replies },
  response: ServerResponse,
  last: EventId,
): Promise<void> {
  // SDK 1 comes back even after an answer, if that was an error.
  if (last.awaited === ANSWERED) return void response.writeHead(204).end();
  const stream = session.callStreams.get(last.stream);
  if (stream) return stream.attach(response, last.position);

  const answers =
    (await store?.answersOn(session, last.stream)) ??
    decodeAwaited(last.awaited ?? '').map((id) => JSON.stringify(errorResponse(LOST, id)));
  if (answers.length === 0) throw new HttpError(410, LOST.message);
  const end = formatEventId({ ...last, awaited: ANSWERED });
  const events = answers.map((json, at) =>
    eventOf(json, at === answers.length - 1 ? end : undefined),
  );
  replies.write(response, session.caller, events.join(''));
  response.end();
}
