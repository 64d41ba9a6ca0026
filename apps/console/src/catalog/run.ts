import { type Progress, ProtocolError, SdkHttpError } from '@modelcontextprotocol/client';
import { ask } from '../form/questions.ts';
import { messageOf } from '../format.ts';
import { reasonIn } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { NO_ANSWER } from '../gateway/transport.ts';
import { isRecord } from '../json.ts';
import type { Answer, Entry } from './entries.ts';

/** How a call ended. A `lost` one may have run; an `expired` one was answered too late. */
export type Ending =
  | { state: 'done' | 'error' | 'declined'; answer: Answer }
  | { state: 'failed'; message: string }
  | { state: 'cancelled' | 'lost' | 'expired' };

// The gateway sets each call's deadline. This only lifts the SDK's own, of one minute.
const TIMEOUT_MS = 2 ** 31 - 1;

const reasonOf = (error: unknown) =>
  error instanceof ProtocolError && isRecord(error.data) ? error.data.reason : undefined;

function endingOf(error: unknown): Ending {
  if (error instanceof SdkHttpError && error.status < 500) {
    return { state: 'failed', message: reasonIn(error.data.text, error.status) };
  }
  // A failed fetch is a TypeError, and a proxy answers 5xx whether or not its request got through.
  const lost =
    error instanceof TypeError || error instanceof SdkHttpError || reasonOf(error) === NO_ANSWER;
  return lost ? { state: 'lost' } : { state: 'failed', message: messageOf(error) };
}

/** Makes one call, with its questions, and says how it ended. */
export async function runEntry(
  connection: Connection,
  entry: Entry,
  args: Record<string, unknown>,
  { signal, onProgress }: { signal: AbortSignal; onProgress: (progress?: Progress) => void },
): Promise<Ending> {
  const client = await connection.clientForCall();
  let asked = { at: Date.now(), of: connection.session.get() };
  let declined = false;
  client.setRequestHandler('elicitation/create', async ({ params }, { mcpReq }) => {
    if (params.mode === 'url') return { action: 'decline' };
    asked = { at: Date.now(), of: connection.session.get() };
    const result = await ask(entry.name, params, mcpReq.signal);
    declined = result.action !== 'accept';
    return result;
  });
  // The SDK reports each round of questions as progress, in words not meant for people.
  const onprogress = (progress: Progress) =>
    onProgress(progress.message?.startsWith('Fulfilling input required') ? undefined : progress);

  try {
    const answer = await entry.run(client, args, { signal, onprogress, timeout: TIMEOUT_MS });
    return { state: !answer.isError ? 'done' : declined ? 'declined' : 'error', answer };
  } catch (error) {
    if (signal.aborted) return { state: 'cancelled' };
    if (reasonOf(error) !== 'invalid_request_state') return endingOf(error);
    await connection.refresh().catch(() => {});
    const late = Date.now() - asked.at > (asked.of.questionSeconds - 1) * 1000;
    const restarted = connection.session.get().startedAt !== asked.of.startedAt;
    // Otherwise the answer was used already: a browser repeats a request whose connection drops.
    return { state: late || restarted || declined ? 'expired' : 'lost' };
  } finally {
    void client.close();
  }
}
