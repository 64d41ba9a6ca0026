// undici's `request` wraps each body in a Node stream, which doubles the CPU of a small answer. Its
// `fetch` costs more still, and gives a cut-off compressed body as if it were whole.
import type { Dispatcher } from 'undici';

/** An answer whose body is still to come. */
export interface Arriving {
  status: number;
  /** A header's values, in order. */
  header: (name: string) => string[];
  /** Leaving it early closes the connection. */
  body: AsyncIterable<Uint8Array>;
  /** Closes the connection, unless the body has ended. */
  discard: () => void;
}

const MAX_UNREAD_BYTES = 262_144;

/** Sends one request, and settles when the headers of its answer have come. */
export function dispatch(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
): Promise<Arriving> {
  const head = Promise.withResolvers<Arriving>();
  const unread: Uint8Array[] = [];
  let unreadBytes = 0;
  let flow: Dispatcher.DispatchController | undefined;
  let outcome: { error?: Error } | undefined;
  let wake: (() => void) | undefined;

  const end = (error?: Error) => {
    outcome ??= { error };
    signal.removeEventListener('abort', abort);
    if (error) head.reject(error);
    wake?.();
  };
  const abort = () => {
    if (outcome) return;
    const error = signal.aborted ? signal.reason : new Error('The answer was discarded.');
    end(error);
    flow?.abort(error);
  };

  async function* body() {
    try {
      for (;;) {
        const chunk = unread.shift();
        if (chunk) {
          unreadBytes -= chunk.length;
          yield chunk;
        } else if (outcome) break;
        else if (flow?.paused) flow.resume();
        else await new Promise<void>((resolve) => (wake = resolve));
      }
      if (outcome.error) throw outcome.error;
    } finally {
      abort();
    }
  }

  signal.throwIfAborted();
  signal.addEventListener('abort', abort);
  dispatcher.dispatch(options, {
    onRequestStart(controller) {
      flow = controller;
      // It was cancelled while it waited for a connection.
      if (outcome?.error) controller.abort(outcome.error);
    },
    onResponseStart(controller, status, headers) {
      flow = controller;
      const header = (name: string) => {
        const value = headers[name.toLowerCase()];
        return typeof value === 'string' ? [value] : (value ?? []);
      };
      if (status >= 200) head.resolve({ status, header, body: body(), discard: abort });
    },
    onResponseData(controller, chunk) {
      flow = controller;
      unread.push(chunk);
      if ((unreadBytes += chunk.length) > MAX_UNREAD_BYTES) controller.pause();
      wake?.();
    },
    onResponseEnd: () => end(),
    onResponseError: (_, error) => end(error),
  });
  return head.promise;
}
