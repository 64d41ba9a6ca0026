import type { Deck } from '@plugdeck/core';
import * as z from 'zod';

const endpoint = (what: string) =>
  z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe(`${what}: the whole URL, up to the query string`);

/** The plugin's settings. */
export const config = z.strictObject({
  unit: z
    .enum(['celsius', 'fahrenheit'])
    .default('celsius')
    .describe('The default unit. Fahrenheit brings mph and inches'),
  language: z
    .enum(['auto', 'en', 'zh'])
    .default('auto')
    .describe('The language of conditions. auto is Chinese for a place asked for in Chinese'),
  cities: z
    .array(z.string().trim().normalize().min(1).max(200))
    .max(100)
    .default(['Beijing', 'Shanghai', 'Tokyo', 'London', 'New York'])
    .describe('Favourite cities, listed as resources and offered as completions'),
  apiKey: z.string().trim().optional().describe('A paid Open-Meteo key'),
  contact: z
    .string()
    .trim()
    .regex(/^[ -~]*$/, 'Use ASCII only')
    .optional()
    .describe('Your email address or site, sent to MET Norway in the User-Agent'),
  cacheSeconds: z
    .number()
    .min(0)
    .max(1800)
    .default(300)
    .describe('How long weather and air quality are kept'),
  pollSeconds: z
    .number()
    .min(1)
    .max(86_400)
    .default(600)
    .describe('How often subscribed places are checked'),
  endpoints: z
    .strictObject({
      geocoding: endpoint('Place search'),
      forecast: endpoint('Forecasts'),
      archive: endpoint('Past records'),
      airQuality: endpoint('Air quality'),
      metNorway: endpoint('MET Norway Locationforecast'),
    })
    .default({})
    .describe('Replacements for the public services'),
});

/** The environment variables that the plugin reads. */
export const variables = {
  OPEN_METEO_API_KEY: { description: 'A paid Open-Meteo key, for commercial use', secret: true },
  WEATHER_UNIT: { description: 'The default unit: celsius or fahrenheit' },
  WEATHER_LANGUAGE: { description: 'The language of conditions: auto, en or zh' },
};

/** The config with the environment laid over it, and every endpoint filled in. */
export function settle(given: z.output<typeof config>, env: Deck['env']) {
  function choice<Value extends string>(name: string, options: Value[]) {
    const typed = env[name]?.trim().toLowerCase();
    const value = options.find((option) => option === typed);
    if (typed && !value) throw new Error(`${name} must be one of ${options.join(', ')}.`);
    return value;
  }
  const apiKey = env.OPEN_METEO_API_KEY?.trim() || given.apiKey || undefined;
  const openMeteo = (host: string, path: string) =>
    `https://${apiKey ? 'customer-' : ''}${host}.open-meteo.com/v1/${path}`;
  const {
    geocoding = openMeteo('geocoding-api', 'search'),
    forecast = openMeteo('api', 'forecast'),
    archive = openMeteo('archive-api', 'archive'),
    airQuality = openMeteo('air-quality-api', 'air-quality'),
    metNorway = 'https://api.met.no/weatherapi/locationforecast/2.0/compact',
  } = given.endpoints;
  return {
    ...given,
    unit: choice('WEATHER_UNIT', config.shape.unit.unwrap().options) ?? given.unit,
    language: choice('WEATHER_LANGUAGE', config.shape.language.unwrap().options) ?? given.language,
    apiKey,
    env,
    endpoints: { geocoding, forecast, archive, airQuality, metNorway },
  };
}

/** What `settle` returns. */
export type Settings = ReturnType<typeof settle>;
