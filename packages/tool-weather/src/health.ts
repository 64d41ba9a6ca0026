import { type Deck, messageOf } from '@plugdeck/core';
import type { Asker } from './asker.ts';
import type { Weather } from './weather.ts';

const OSLO = { name: 'Oslo', latitude: 59.9127, longitude: 10.7461 };

/** Asks the place search and both forecast providers one small question each. */
export function addChecks(deck: Deck, open: () => Promise<Weather>): void {
  const add = (
    service: string,
    endpoint: string,
    ask: (weather: Weather, asker: Asker) => Promise<unknown>,
  ) =>
    deck.onCheck(async (signal) => {
      const weather = await open();
      try {
        await ask(weather, { signal });
        return [{ ok: true, message: `${service} answers.` }];
      } catch (error) {
        const key = weather.settings.apiKey ? ', the key' : '';
        const fix = `Check the network, HTTPS_PROXY${key} and weather.endpoints.${endpoint}.`;
        return [{ ok: false, message: messageOf(error), fix }];
      }
    }, service);
  add("Open-Meteo's place search", 'geocoding', ({ geocoder }, asker) =>
    geocoder.search(OSLO.name, 'en', asker),
  );
  add('Open-Meteo', 'forecast', ({ sources }, asker) => sources.openMeteo.current(OSLO, asker));
  add('MET Norway', 'metNorway', ({ sources }, asker) => sources.metNorway.current(OSLO, asker));
}
