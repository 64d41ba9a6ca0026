import type { Progress } from '@modelcontextprotocol/client';
import { EMPTY_DRAFT } from '../form/draft.ts';
import type { Connection } from '../gateway/connection.ts';
import { Store } from '../store.ts';
import type { Entry } from './entries.ts';
import { nextPageOf } from './paging.ts';
import { type Ending, runEntry } from './run.ts';

/** Which page of a result a call gets, and how to get those beside it. */
export interface Page {
  page: number;
  previous?: () => void;
  next?: () => void;
}

type Ended = Ending & Page & { at: number; ms: number; args: Record<string, unknown> };

/** A call from this page. */
export type Run = Ended | (Page & { state: 'running'; progress?: Progress; cancel(): void });

const KEPT = 20;
const REDRAW_MS = 50;

/** One entry's form and last call. Both last while the user looks at other pages. */
export class Workbench {
  readonly draft = new Store(EMPTY_DRAFT);
  readonly run = new Store<Run | undefined>(undefined);
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  get running(): boolean {
    return this.run.get()?.state === 'running';
  }

  /** Takes away a result that no longer belongs to the form beside it. */
  clear(): void {
    if (!this.running) this.run.set(undefined);
  }

  /** `before` is the page that this call continues. */
  async start(entry: Entry, args: Record<string, unknown>, before?: Ended): Promise<void> {
    if (this.running) return;
    const stop = new AbortController();
    const page = (before?.page ?? 0) + 1;
    const started = performance.now();
    let progress: Progress | undefined;
    let redraw: ReturnType<typeof setTimeout> | undefined;
    const show = () => {
      redraw = undefined;
      this.run.set({ state: 'running', page, progress, cancel: () => stop.abort() });
    };
    show();
    const ending = await runEntry(this.#connection, entry, args, {
      signal: AbortSignal.any([stop.signal, this.#connection.closed]),
      onProgress(latest) {
        progress = latest;
        redraw ??= setTimeout(show, REDRAW_MS);
      },
    });
    clearTimeout(redraw);

    const nextArgs = ending.state === 'done' ? nextPageOf(entry, args, ending.answer) : undefined;
    const ended: Ended = {
      ...ending,
      args,
      at: Date.now(),
      ms: performance.now() - started,
      page,
      previous: before && (() => this.run.set(before)),
      next: nextArgs && (() => void this.start(entry, nextArgs, ended)),
    };
    this.run.set(ended);
  }
}

/** What tells an entry from every other. */
export const keyOf = ({ kind, name }: Entry): string => `${kind} ${name}`;

/** The workbenches of the entries last opened. */
export class Workbenches {
  /** The keys of the entries with a call in progress. */
  readonly running = new Store<ReadonlySet<string>>(new Set());
  readonly #recentLast = new Map<string, Workbench>();
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  of(entry: Entry): Workbench {
    const key = keyOf(entry);
    const bench = this.#recentLast.get(key) ?? this.#create(key);
    this.#recentLast.delete(key);
    for (const [old, { running }] of this.#recentLast) {
      if (this.#recentLast.size >= KEPT && !running) this.#recentLast.delete(old);
    }
    this.#recentLast.set(key, bench);
    return bench;
  }

  #create(key: string) {
    const bench = new Workbench(this.#connection);
    bench.run.subscribe(() => {
      const keys = this.running.get();
      if (keys.has(key) !== bench.running)
        this.running.set(keys.symmetricDifference(new Set([key])));
    });
    return bench;
  }
}
