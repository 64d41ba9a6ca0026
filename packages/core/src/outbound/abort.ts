/** Waits for `work`, but no longer than until `signal` aborts. */
export function untilAborted<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** A running time limit. */
export interface Deadline {
  signal: AbortSignal;
  remainingMs: () => number;
  end: () => void;
}

/** A signal that follows `parent`, and aborts with `reason()` after `ms`. Always call `end`. */
export function deadline(ms: number, reason: () => Error, parent?: AbortSignal): Deadline {
  // On Node 20, `AbortSignal.any` lets a timeout signal be collected before it fires.
  const controller = new AbortController();
  const follow = () => controller.abort(parent?.reason);
  const timer = setTimeout(() => controller.abort(reason()), ms);
  const endsAt = performance.now() + ms;
  if (parent?.aborted) follow();
  parent?.addEventListener('abort', follow, { once: true });
  return {
    signal: controller.signal,
    remainingMs: () => endsAt - performance.now(),
    end() {
      clearTimeout(timer);
      parent?.removeEventListener('abort', follow);
    },
  };
}
