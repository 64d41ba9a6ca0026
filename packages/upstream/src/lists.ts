import { type Logger, messageOf } from '@plugdeck/core';
import { SKILLS } from '@plugdeck/core/host';
import { type Inventory, LISTS, type ListName, fetchList } from './inventory.ts';
import type { Connection } from './connection.ts';

// A server that announces a change each time that it is listed would otherwise be listed without pause.
const PAUSE_MS = 100;
// Many servers never announce a change, whatever they declare, so each list is also asked for again
// after a minute. A slow one waits longer, so that this takes 1% of its server's time at most.
const AGAIN_MS = 60_000;
const REST_FACTOR = 100;

/** One fetch of a list, and the pause after it. */
interface Run {
  connection: Connection;
  /** Whether a change was announced since it began. */
  stale: boolean;
  failure: Promise<unknown>;
}

/** The latest of what a server lists. It is kept while the server is down, so that names do not move. */
export class Lists {
  inventory: Inventory = {
    tools: [],
    prompts: [],
    resources: [],
    resourceTemplates: [],
    skills: [],
  };
  /** Whether the server has ever answered for its tools. */
  fetched = false;
  readonly #warnings = new Map<ListName, string[]>();
  readonly #runs = new Map<ListName, Run>();
  readonly #timers = new Map<ListName, NodeJS.Timeout>();
  readonly #maxBytes: number;
  private readonly log: Pick<Logger, 'warn'>;
  private readonly changed: () => void;

  constructor(log: Pick<Logger, 'warn'>, changed: () => void, maxBytes: number) {
    this.#maxBytes = maxBytes;
    this.log = log;
    this.changed = changed;
  }

  /** Whether each list has been asked for, with whatever result. */
  get complete(): boolean {
    return this.#warnings.size === Object.keys(this.inventory).length;
  }

  get warnings(): string[] {
    return [...this.#warnings.values()].flat();
  }

  /** Fetches the lists of one capability, or of all. Resolves with the error if the tools failed. */
  async refresh(connection: Connection, only?: string): Promise<unknown> {
    const first = !this.complete;
    const [toolsFailure] = await Promise.all(
      Object.entries(LISTS)
        .filter(([capability]) => only === undefined || capability === only)
        .flatMap(([capability, lists]) =>
          lists.map((list) => this.#run(connection, capability, list)),
        ),
    );
    const known = this.fetched;
    this.fetched ||= only === undefined && !toolsFailure && !connection.closing;
    if (first || known !== this.fetched) this.changed();
    return toolsFailure;
  }

  #run(connection: Connection, capability: string, list: ListName): Promise<unknown> {
    const running = this.#runs.get(list);
    if (running?.connection === connection) {
      running.stale = true;
      return running.failure;
    }
    const began = performance.now();
    const again = () => void (connection.closing || this.#run(connection, capability, list));
    const after = (ms: number, next: () => void) =>
      this.#timers.set(list, setTimeout(next, ms).unref());
    const failure = this.#fetch(connection, capability, list).finally(() => {
      if (this.#runs.get(list) !== run) return;
      const rest = Math.max(AGAIN_MS, (performance.now() - began) * REST_FACTOR);
      after(PAUSE_MS, () => {
        this.#runs.delete(list);
        after(run.stale ? 0 : rest, again);
      });
    });
    const run = { connection, stale: false, failure };
    clearTimeout(this.#timers.get(list));
    this.#runs.set(list, run);
    return failure;
  }

  async #fetch(connection: Connection, capability: string, list: ListName): Promise<unknown> {
    // Some hand-written servers have tools and declare nothing.
    const offered =
      (list === 'skills' ? connection.offersExtension(SKILLS) : connection.offers(capability)) ||
      (list === 'tools' && Object.keys(connection.capabilities).length === 0);
    try {
      const { items, warnings } = offered
        ? await fetchList(connection, list, this.#maxBytes, this.inventory[list])
        : { items: [], warnings: [] };
      if (connection.closing) return undefined;
      this.#warn(list, warnings);
      const before: unknown[] = this.inventory[list];
      if (items.length === before.length && items.every((item, at) => item === before[at]))
        return undefined;
      this.inventory = { ...this.inventory, [list]: items };
      return this.changed();
    } catch (error) {
      if (!connection.closing)
        this.#warn(list, [`Its ${list} may be out of date: it ${messageOf(error)}.`]);
      return error;
    }
  }

  #warn(list: ListName, warnings: string[]) {
    for (const one of warnings) if (!this.#warnings.get(list)?.includes(one)) this.log.warn(one);
    this.#warnings.set(list, warnings);
  }
}
