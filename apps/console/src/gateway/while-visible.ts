const PAUSE_MS = 2000;

/**
 * Runs `task` again and again, with a pause between, until the returned function is called. A hidden
 * tab stops it: a browser allows six connections to a host, so a few tabs' streams would use all.
 */
export function whileVisible(
  task: (signal: AbortSignal) => Promise<void>,
  failed?: (error: unknown) => void,
): () => void {
  let current = new AbortController();

  async function repeat(signal: AbortSignal) {
    while (!signal.aborted) {
      await task(signal).catch((error: unknown) => signal.aborted || failed?.(error));
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
  }

  function restart() {
    current.abort();
    current = new AbortController();
    if (!document.hidden) void repeat(current.signal);
  }

  restart();
  document.addEventListener('visibilitychange', restart);
  return () => {
    document.removeEventListener('visibilitychange', restart);
    current.abort();
  };
}
