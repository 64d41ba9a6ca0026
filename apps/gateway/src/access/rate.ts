import type { ProfileSettings } from './settings.ts';

type Rate = NonNullable<ProfileSettings['rateLimit']>;

/** Counts one call for all replicas. Gives the window's count and time left, unless it cannot. */
export type SharedCount = (id: string, ms: number) => Promise<[number, number] | undefined>;

const CALLERS = 100_000;

/** Counts each caller's calls in windows that start with their first call. */
export class RateWindows {
  readonly #windows = new Map<string, { count: number; ends: number }>();
  readonly #shared?: SharedCount;
  readonly #now;

  constructor(shared?: SharedCount, now = () => performance.now()) {
    this.#shared = shared;
    this.#now = now;
  }

  /** Counts a call. Gives 0 if it may run, else the milliseconds until one may. */
  take(id: string, { calls, seconds }: Rate): number | Promise<number> {
    const [now, ms] = [this.#now(), Math.ceil(seconds * 1000)];
    let found = this.#windows.get(id);
    if (!found || found.ends <= now) {
      this.#windows.delete(id);
      if (this.#windows.size >= CALLERS) this.#forgetOldest();
      this.#windows.set(id, (found = { count: 0, ends: now + ms }));
    }
    const window = found;
    window.ends = Math.min(window.ends, now + ms);
    const alone = () => {
      if (window.count >= calls) return Math.max(1, window.ends - now);
      window.count++;
      return 0;
    };
    if (!this.#shared || window.count >= calls) return alone();
    // The window mirrors the shared one, so an outage goes on from the count that was reached.
    return this.#shared(id, ms).then((answer) => {
      if (!answer) return alone();
      const [count, left] = answer;
      Object.assign(window, { count, ends: now + left });
      return count > calls ? Math.max(1, left) : 0;
    });
  }

  #forgetOldest() {
    for (const id of [...this.#windows.keys()].slice(0, CALLERS / 10)) this.#windows.delete(id);
  }
}
