import { setMaxListeners } from 'node:events';
import { type Logger, ToolError, messageOf } from '@plugdeck/core';
import { currentReadings } from './reports/current.ts';
import type { OpenWeather } from './weather.ts';

const MAX_WATCHED = 100;

interface Watch {
  city: string;
  changed: () => void;
  /** The readings last seen; empty after a failed first look. */
  seen?: string;
}

/**
 * Tells subscribers when the weather changes. One timer serves all, and runs only while there are
 * any. They are checked together, so all places share a request and spellings of one share a place.
 */
export class Watcher {
  readonly #watches = new Set<Watch>();
  #running?: { timer: NodeJS.Timeout; controller: AbortController };
  private readonly open: OpenWeather;
  private readonly pollSeconds: number;
  private readonly log: Logger;

  constructor(open: OpenWeather, pollSeconds: number, log: Logger) {
    this.open = open;
    this.pollSeconds = pollSeconds;
    this.log = log;
  }

  /** Returns the function that stops watching. */
  watch(city: string, changed: () => void): () => void {
    if (this.#watches.size >= MAX_WATCHED) {
      throw new ToolError(`${MAX_WATCHED} places are being watched already. Unsubscribe from one.`);
    }
    const watch = { city, changed };
    this.#watches.add(watch);
    this.#running ??= this.#start();
    void this.#look(watch, this.#running.controller);
    return () => {
      this.#watches.delete(watch);
      if (this.#watches.size === 0) this.close();
    };
  }

  close(): void {
    clearInterval(this.#running?.timer);
    this.#running?.controller.abort();
    this.#running = undefined;
  }

  #start() {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const poll = () => {
      for (const watch of this.#watches) void this.#look(watch, controller);
    };
    return {
      controller,
      timer: setInterval(poll, this.pollSeconds * 1000).unref(),
    };
  }

  async #look(watch: Watch, { signal }: AbortController) {
    try {
      const weather = await this.open();
      const { data } = await weather.current(watch.city, { signal });
      const readings = JSON.stringify(currentReadings(data, weather.style(watch.city)));
      const differs = watch.seen !== undefined && watch.seen !== readings;
      watch.seen = readings;
      if (differs && this.#watches.has(watch)) watch.changed();
    } catch (error) {
      watch.seen ??= '';
      if (!signal.aborted)
        this.log.warn('A watched place could not be checked.', { error: messageOf(error) });
    }
  }
}
