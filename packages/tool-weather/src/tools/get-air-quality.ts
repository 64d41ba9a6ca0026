import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { airReport } from '../reports/air.ts';
import { asResult } from '../reports/frame.ts';
import type { OpenWeather } from '../weather.ts';
import { city } from './arguments.ts';

export function addGetAirQuality(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'get_air_quality',
    title: 'Air quality',
    description:
      'Get the air quality right now: US and European AQI, pollutants, and pollen in Europe.',
    keywords: 'aqi pollution smog',
    markdown: true,
    effect: 'read',
    parameters: z.object({ city }),
    async execute({ city }, call) {
      const weather = await open();
      return asResult(airReport(await weather.air(city, call), weather.style(city)));
    },
  });
}
