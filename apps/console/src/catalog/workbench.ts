import type { Progress } from '@modelcontextprotocol/client';
import type { Texts } from '../form/values.ts';
import { messageOf } from '../format.ts';
import { Store } from '../store.ts';
import type { Answer, Entry } from './entries.ts';

/** A call from this page. */
export type Run =
  | { state: 'running'; progress?: Progress; cancel(): void }
  | { state: 'answered'; ms: number; answer: Answer }
  | { state: 'failed'; ms: number; message: string }
  | { state: 'cancelled'; ms: number };

const KEPT = 20;
const REDRAW_MS = 50;
// The gateway sets each call's deadline. This only lifts the SDK's own, of one minute.
const TIMEOUT_MS = 2 ** 31 - 1;

/** One entry's form and last call. Both last while the user looks at other pages. */
export class Workbench {
  readonly texts = new Store<Texts>(new Map());
  /** The arguments as one JSON text, while the user edits them that way. */
  readonly json = new Store<string | undefined>(undefined);
  readonly run = new Store<Run | undefined>(undefined);
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  get running(): boolean {
    return this.run.get()?.state === 'running';
  }

  async start(entry: Entry, args: Record<string, unknown>): Promise<void> {
    const stop = new AbortController();
    const started = performance.now();
    const show = (progress?: Progress) =>
      this.run.set({ state: 'running', progress, cancel: () => stop.abort() });
    let latest: Progress | undefined;
    let redraw: ReturnType<typeof setTimeout> | undefined;
    // The SDK reports each round of questions as progress, in words not meant for people.
    const onprogress = (progress: Progress) => {
      latest = progress.message?.startsWith('Fulfilling input required') ? undefined : progress;
      redraw ??= setTimeout(() => {
        redraw = undefined;
        show(latest);
      }, REDRAW_MS);
    };
    show();
    try {
      const answer = await entry.run(args, {
        signal: stop.signal,
        onprogress,
        timeout: TIMEOUT_MS,
      });
      this.run.set({ state: 'answered', ms: performance.now() - started, answer });
    } catch (error) {
      const ms = performance.now() - started;
      if (stop.signal.aborted) this.run.set({ state: 'cancelled', ms });
      else this.run.set({ state: 'failed', ms, message: messageOf(error) });
    } finally {
      clearTimeout(redraw);
    }
  }
}

/** The workbenches of the entries last opened. */
export class Workbenches {
  readonly #recentLast = new Map<string, Workbench>();

  of({ kind, name }: Entry): Workbench {
    const key = `${kind} ${name}`;
    const bench = this.#recentLast.get(key) ?? new Workbench(name);
    this.#recentLast.delete(key);
    for (const [old, { running }] of this.#recentLast) {
      if (this.#recentLast.size >= KEPT && !running) this.#recentLast.delete(old);
    }
    this.#recentLast.set(key, bench);
    return bench;
  }

  /** The names of the entries with a call in progress. */
  running(): string[] {
    return [...this.#recentLast.values()].filter(({ running }) => running).map(({ name }) => name);
  }
}
