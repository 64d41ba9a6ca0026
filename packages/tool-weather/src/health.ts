import { type Finding, messageOf } from '@plugdeck/core';
import type { Weather } from './weather.ts';

const OSLO = { name: 'Oslo', latitude: 59.9127, longitude: 10.7461 };

/** Asks the place search and both forecast providers one small question each. */
export function checkServices({ geocoder, sources, settings }: Weather, signal: AbortSignal) {
  const check = (service: string, endpoint: string, answer: Promise<unknown>): Promise<Finding> =>
    answer.then(
      () => ({ ok: true, message: `${service} answers.` }),
      (error: unknown) => ({
        ok: false,
        message: messageOf(error),
        fix: `Check the network, HTTPS_PROXY${settings.apiKey ? ', the key' : ''} and weather.endpoints.${endpoint}.`,
      }),
    );
  return Promise.all([
    check("Open-Meteo's place search", 'geocoding', geocoder.search(OSLO.name, 'en', signal)),
    check('Open-Meteo', 'forecast', sources.openMeteo.current(OSLO, signal)),
    check('MET Norway', 'metNorway', sources.metNorway.current(OSLO, signal)),
  ]);
}
