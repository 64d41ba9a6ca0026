import { type Logger, ToolError } from '@plugdeck/core';
import { deadline } from '@plugdeck/core/outbound';
import type { Asker } from './asker.ts';
import type { Language } from './conditions.ts';
import type { Settings } from './config.ts';
import { recordedRange } from './history.ts';
import type { Place } from './model.ts';
import { type Found, PlaceFinder } from './places/finder.ts';
import { languageOfScript } from './places/spelling.ts';
import { Geocoder } from './providers/geocoder.ts';
import { Sources } from './sources.ts';
import { UNITS, type Unit, type Units } from './units.ts';
import { DAY, Zone, addDays, utcDate } from './zone.ts';

const LIMIT_SECONDS = 9;
const ANY_DATE = '2020-01-01';

/** Data, and the place that it is for. */
export type Located<Data> = Found & { data: Data };

/** How an answer is worded. */
export interface Style {
  units: Units;
  language: Language;
}

/** Gives the plugin's `Weather`, which start-up does not load. */
export type OpenWeather = () => Promise<Weather>;

/** Weather by the name of a place. */
export class Weather {
  readonly geocoder;
  readonly places;
  readonly sources;
  readonly settings: Settings;

  constructor(settings: Settings, log: Logger) {
    this.settings = settings;
    this.geocoder = new Geocoder(settings);
    this.places = new PlaceFinder(this.geocoder);
    this.sources = new Sources(settings, log);
  }

  /** The wording for an answer about `city`. */
  style(city: string, unit: Unit = this.settings.unit): Style {
    const { language } = this.settings;
    if (language !== 'auto') return { units: UNITS[unit], language };
    return { units: UNITS[unit], language: languageOfScript(city) === 'zh' ? 'zh' : 'en' };
  }

  async current(city: string, call: Asker) {
    // The commonest call needs no timer and no signal when it is cached.
    const found = this.places.peek(city);
    const data = found && this.sources.peekCurrent(found.place);
    if (data) return { ...found, data };
    return this.#at(city, call, (place, asker) => this.sources.current(place, asker));
  }

  forecast(city: string, call: Asker) {
    return this.#at(city, call, (place, asker) => this.sources.forecast(place, asker));
  }

  air(city: string, call: Asker) {
    return this.#at(city, call, (place, asker) => this.sources.air(place, asker));
  }

  /** Records between two dates, or of the last 30 days. */
  history(city: string, call: Asker, dates?: [start: string, end: string]) {
    return this.#at(city, call, async (place, asker) => {
      const today = (await this.#zoneOf(place, dates?.[1], asker)).today();
      const [from, to] = dates ?? [addDays(today, -30), addDays(today, -1)];
      const { start, end, notes } = recordedRange(from, to, today);
      return { ...(await this.sources.history(place, start, end, asker)), notes };
    });
  }

  /** Holds `work`, whichever services it needs, to one time limit, of which `spentMs` are gone. */
  async inTime<Value>(
    { signal: parent, caller }: Asker,
    work: (asker: Asker) => Promise<Value>,
    spentMs = 0,
  ) {
    const message = `The weather services did not answer within ${LIMIT_SECONDS} s. Check the network, and try again.`;
    const { signal, end } = deadline(
      LIMIT_SECONDS * 1000 - spentMs,
      () => new ToolError(message),
      parent,
    );
    try {
      return await work({ signal, caller });
    } finally {
      end();
    }
  }

  async close() {
    await Promise.all([this.geocoder.close(), this.sources.close()]);
  }

  /** The zone that says when `end` is over. Longitude cannot: Samoa is a day ahead of its neighbours. */
  async #zoneOf(place: Place, end: string | undefined, asker: Asker) {
    const isOverEverywhere = end !== undefined && end < utcDate(Date.now() - DAY);
    if (place.timezone || isOverEverywhere) return Zone.named(place.timezone);
    return (await this.sources.history(place, ANY_DATE, ANY_DATE, asker)).zone;
  }

  #at<Data>(
    city: string,
    call: Asker,
    load: (place: Place, asker: Asker) => Promise<Data>,
  ): Promise<Located<Data>> {
    return this.inTime(call, async (asker) => {
      const found = await this.places.find(city, asker);
      return { ...found, data: await load(found.place, asker) };
    });
  }
}
