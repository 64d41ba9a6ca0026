import type { RequestOptions } from '@plugdeck/core/outbound';
import * as z from 'zod';
import type { Asker } from '../asker.ts';
import type { Settings } from '../config.ts';
import type { Place } from '../model.ts';
import { batching } from './batching.ts';
import { unusable } from './freshness.ts';
import { Answer, answerSchema } from './open-meteo-answer.ts';
import { openMeteoClient } from './open-meteo-client.ts';
import {
  VARIABLES,
  readAir,
  readArchive,
  readCurrent,
  readForecast,
} from './open-meteo-weather.ts';

// Several places give an array, and one place an object.
const answers = z.preprocess(
  (body) => (Array.isArray(body) ? body : [body]),
  z.array(answerSchema),
);

/** Open-Meteo's forecast, archive and air-quality hosts. */
export class OpenMeteo {
  readonly #client;
  readonly #currentOf = batching(50, (places: Place[], asker) =>
    this.#ask('forecast', places, { current: VARIABLES.current }, asker),
  );
  private readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
    // The free hosts serve one request at a time, and refuse when about five wait.
    this.#client = openMeteoClient('Open-Meteo', 1, settings);
  }

  /** Places asked for together share one request. */
  async current(place: Place, asker: Asker) {
    return readCurrent(required(await this.#currentOf(place, asker)));
  }

  /** Sixteen days, and the current weather that came with them. */
  async forecast(place: Place, asker: Asker) {
    const { current, hourly, daily } = VARIABLES;
    const query = { current, hourly, daily, forecast_days: 16 };
    const answer = required((await this.#ask('forecast', [place], query, asker))[0]);
    return {
      ...readForecast(answer),
      current: answer.has('current') ? readCurrent(answer) : undefined,
    };
  }

  async archive(place: Place, start_date: string, end_date: string, asker: Asker) {
    const query = { daily: VARIABLES.archive, start_date, end_date };
    const [answer] = await this.#ask('archive', [place], query, { ...asker, timeoutMs: 8500 });
    return readArchive(required(answer));
  }

  async air(place: Place, asker: Asker) {
    const options = { ...asker, timeoutMs: 8000 };
    const [answer] = await this.#ask('airQuality', [place], { current: VARIABLES.air }, options);
    return readAir(required(answer));
  }

  close() {
    return this.#client.close();
  }

  async #ask(
    host: keyof Settings['endpoints'],
    places: Place[],
    query: RequestOptions['query'],
    options: RequestOptions,
  ) {
    const latitude = places.map((place) => place.latitude).join();
    const longitude = places.map((place) => place.longitude).join();
    const bodies = await this.#client.get(this.settings.endpoints[host], answers, {
      ...options,
      query: { latitude, longitude, timezone: 'auto', ...query },
      headers: { 'x-api-key': this.settings.apiKey },
    });
    // Only their order ties answers to places, so with one too few or many none can be trusted.
    return bodies.length === places.length ? bodies.map((body) => new Answer(body)) : [];
  }
}

function required(answer: Answer | undefined): Answer {
  if (!answer) throw unusable('Open-Meteo', 'answers for another number of places than asked');
  return answer;
}
