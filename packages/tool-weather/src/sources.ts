import type { Logger } from '@plugdeck/core';
import { LoadingCache, OutboundError } from '@plugdeck/core/outbound';
import { type Asker, cached } from './asker.ts';
import type { Settings } from './config.ts';
import { type History, summarise } from './history.ts';
import type { Air, Current, Forecast, Place, Sourced } from './model.ts';
import { MetNorway } from './providers/met-norway.ts';
import { OpenMeteo } from './providers/open-meteo.ts';
import { HOUR } from './zone.ts';

const keyOf = ({ latitude, longitude }: Place) => `${latitude},${longitude}`;

/** Asks Open-Meteo, then MET Norway, and says so when it had to. */
async function withFallback<Data extends Sourced>(
  first: Promise<Data>,
  second: () => Promise<Data>,
) {
  try {
    return await first;
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    const data = await second().catch((other: unknown) => {
      if (!(other instanceof OutboundError)) throw other;
      throw new OutboundError(other.reason, `${error.message} ${other.message} Try again later.`);
    });
    return { ...data, notes: [`${error.message} MET Norway answered instead.`, ...data.notes] };
  }
}

/** Data for a place, cached, from whichever provider answers. */
export class Sources {
  readonly openMeteo;
  readonly metNorway;
  readonly #current;
  readonly #forecasts;
  readonly #air;
  readonly #history = new LoadingCache<History & Sourced>({ max: 100, ttlMs: HOUR });

  constructor(settings: Settings, log: Logger) {
    const ttlMs = settings.cacheSeconds * 1000;
    this.openMeteo = new OpenMeteo(settings);
    this.metNorway = new MetNorway(settings, log);
    this.#current = new LoadingCache<Current>({ max: 1000, ttlMs });
    this.#air = new LoadingCache<Air>({ max: 500, ttlMs });
    this.#forecasts = new LoadingCache<Forecast>({ max: 100, ttlMs });
  }

  peekCurrent(place: Place) {
    return this.#current.peek(keyOf(place));
  }

  current(place: Place, asker: Asker) {
    const load = (shared: Asker) =>
      withFallback(this.openMeteo.current(place, shared), () =>
        this.metNorway.current(place, shared),
      );
    return cached(this.#current, keyOf(place), load, asker);
  }

  forecast(place: Place, asker: Asker) {
    const load = (shared: Asker) => {
      const first = this.openMeteo.forecast(place, shared).then(({ current, ...forecast }) => {
        if (current) this.#current.set(keyOf(place), current);
        return forecast;
      });
      return withFallback(first, () => this.metNorway.forecast(place, shared));
    };
    return cached(this.#forecasts, keyOf(place), load, asker);
  }

  air(place: Place, asker: Asker) {
    return cached(this.#air, keyOf(place), (shared) => this.openMeteo.air(place, shared), asker);
  }

  history(place: Place, start: string, end: string, asker: Asker) {
    const load = async (shared: Asker) => {
      const { days, ...about } = await this.openMeteo.archive(place, start, end, shared);
      return { ...about, ...summarise(days, start, end) };
    };
    return cached(this.#history, `${keyOf(place)} ${start} ${end}`, load, asker);
  }

  async close() {
    await Promise.all([this.openMeteo.close(), this.metNorway.close()]);
  }
}
