import { type Deck, ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { citiesReport } from '../reports/cities.js';
import { asResult } from '../reports/frame.js';
import { survey } from '../survey.js';
import type { Weather } from '../weather.js';
import { place, unit } from './arguments.js';

export function addBatchWeatherReport(deck: Deck, weather: Weather) {
  deck.addTool({
    name: 'batch_weather_report',
    title: 'Weather in many places',
    description:
      'Get the weather right now in many places, as one table. An unknown place does not fail the rest.',
    effect: 'read',
    parameters: z.object({
      cities: z.array(place).min(1).max(50).describe('1 to 50 place names or "latitude,longitude"'),
      unit,
    }),
    async execute({ cities, unit }, call) {
      const report = citiesReport(
        await survey(weather, cities, call),
        weather.style(cities[0] ?? '', unit),
      );
      if (report.data.cities.length === 0) throw new ToolError(report.data.errors.join('\n'));
      return asResult(report);
    },
  });
}
