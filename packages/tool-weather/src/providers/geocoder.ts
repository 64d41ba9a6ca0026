import { OutboundError } from '@plugdeck/core/outbound';
import * as z from 'zod';
import type { Asker } from '../asker.ts';
import type { Settings } from '../config.ts';
import { openMeteoClient } from './open-meteo-client.ts';

const words = z.string().max(300).optional();
const hit = z
  .object({
    id: z.number().optional(),
    name: z.string().max(300),
    latitude: z.number().min(-90).max(90).optional(),
    longitude: z.number().min(-180).max(180).optional(),
    population: z.number().optional(),
    feature_code: words,
    country_code: words,
    country: words,
    admin1: words,
    admin2: words,
    admin3: words,
    timezone: words,
  })
  // The service drops empty fields, and so a coordinate of exactly 0; but no place lies at 0,0.
  .refine(({ latitude, longitude }) => latitude !== undefined || longitude !== undefined)
  .transform(({ latitude = 0, longitude = 0, ...rest }) => ({ ...rest, latitude, longitude }));

// "No match" has no `results`, and only the timing tells it from any other JSON object.
const answer = z.union([
  z.object({ results: z.array(hit) }),
  z.object({ results: z.undefined().optional(), generationtime_ms: z.number() }),
]);

/** One place that the geocoder knows. */
export type Hit = z.output<typeof hit>;

/** Open-Meteo's place search, on GeoNames data. */
export class Geocoder {
  readonly #client;
  private readonly settings: Settings;

  constructor(settings: Settings) {
    this.settings = settings;
    this.#client = openMeteoClient("Open-Meteo's place search", 4, settings);
  }

  async search(name: string, language: string, asker: Asker): Promise<Hit[]> {
    const { endpoints, apiKey } = this.settings;
    const query = { name, language, count: 100, apikey: apiKey };
    try {
      return (
        (await this.#client.get(endpoints.geocoding, answer, { query, ...asker })).results ?? []
      );
    } catch (error) {
      if (!(error instanceof OutboundError)) throw error;
      const advice = 'Try again later, or pass "latitude,longitude", which needs no search.';
      throw new OutboundError(error.reason, `${error.message} ${advice}`);
    }
  }

  close() {
    return this.#client.close();
  }
}
