import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Logger, messageOf } from '@plugdeck/core';
import { type Inventory, LISTS, type ListName, fetchList } from './inventory.js';
import type { Link } from './link.js';

// A server that announces a change each time that it is listed must not keep us busy.
const PAUSE_MS = 100;

/** The latest of what a server lists. It is kept while the server is down, so names stay put. */
export class Lists {
  inventory: Inventory = { tools: [], prompts: [], resources: [], resourceTemplates: [] };
  readonly #warnings = new Map<ListName, string[]>();
  readonly #runs = new Map<ListName, { link: Link; stale: boolean }>();

  constructor(
    private readonly log: Logger,
    private readonly changed: () => void,
  ) {}

  /** Whether each list has been asked for, with whatever result. */
  get complete(): boolean {
    return this.#warnings.size === Object.keys(this.inventory).length;
  }

  get warnings(): string[] {
    return [...this.#warnings.values()].flat();
  }

  /** Fetches the lists of one capability, or of all. Resolves with the error if the tools failed. */
  async refresh(link: Link, only?: string): Promise<unknown> {
    const first = !this.complete;
    const [toolsFailure] = await Promise.all(
      Object.entries(LISTS)
        .filter(([capability]) => only === undefined || capability === only)
        .flatMap(([capability, lists]) => lists.map((list) => this.#fetch(link, capability, list))),
    );
    if (first) this.changed();
    return toolsFailure;
  }

  async #fetch(link: Link, capability: string, list: ListName): Promise<unknown> {
    const running = this.#runs.get(list);
    if (running?.link === link) return void (running.stale = true);
    const run = { link, stale: false };
    this.#runs.set(list, run);
    const current = () => this.#runs.get(list) === run;
    try {
      // Some hand-written servers have tools and declare nothing.
      const offered =
        link.offers(capability) ||
        (list === 'tools' && Object.keys(link.capabilities).length === 0);
      const { items, warnings } = offered
        ? await fetchList(link, list)
        : { items: [], warnings: [] };
      if (!current()) return undefined;
      this.#warn(list, warnings);
      if (isDeepStrictEqual(items, this.inventory[list])) return undefined;
      this.inventory = { ...this.inventory, [list]: items };
      return this.changed();
    } catch (error) {
      if (current() && !link.closing)
        this.#warn(list, [`Its ${list} may be out of date: it ${messageOf(error)}.`]);
      return error;
    } finally {
      void delay(PAUSE_MS).then(() => {
        if (current() && this.#runs.delete(list) && run.stale)
          void this.#fetch(link, capability, list);
      });
    }
  }

  #warn(list: ListName, warnings: string[]) {
    for (const one of warnings) if (!this.#warnings.get(list)?.includes(one)) this.log.warn(one);
    this.#warnings.set(list, warnings);
  }
}
