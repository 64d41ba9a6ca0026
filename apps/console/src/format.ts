/** An error's own words. A request that never arrived has none worth showing. */
export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const unreachable = /failed to fetch|networkerror|network error|load failed/i.test(message);
  const late = error instanceof DOMException && error.name === 'TimeoutError';
  return late || (error instanceof TypeError && unreachable)
    ? 'The gateway does not answer.'
    : message;
}

/** A length of time, in the one unit that suits it. */
export function duration(ms: number): string {
  if (ms < 9.95) return `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 7_200_000) return `${Math.floor(ms / 60_000)} min`;
  if (ms < 172_800_000) return `${Math.floor(ms / 3_600_000)} h`;
  return `${Math.floor(ms / 86_400_000)} days`;
}

/** A moment on the reader's clock, with the date unless it is today. */
export function clock(at: number): string {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString() : date.toLocaleString();
}

/** A count with its noun, as in "1 tool" and "2 tools". */
export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
