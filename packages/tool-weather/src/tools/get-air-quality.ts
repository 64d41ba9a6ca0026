import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { airReport } from '../reports/air.js';
import { asResult } from '../reports/frame.js';
import type { Weather } from '../weather.js';
import { city } from './arguments.js';

export function addGetAirQuality(deck: Deck, weather: Weather) {
  deck.addTool({
    name: 'get_air_quality',
    title: 'Air quality',
    description:
      'Get the air quality right now: US and European AQI, pollutants, and pollen in Europe.',
    effect: 'read',
    parameters: z.object({ city }),
    execute: async ({ city }, call) =>
      asResult(airReport(await weather.air(city, call), weather.style(city))),
  });
}
