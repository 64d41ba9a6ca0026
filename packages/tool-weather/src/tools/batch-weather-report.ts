import { type Deck, ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { citiesReport } from '../reports/cities.ts';
import { asResult } from '../reports/frame.ts';
import type { OpenWeather } from '../weather.ts';
import { unit } from './arguments.ts';

export function addBatchWeatherReport(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'batch_weather_report',
    title: 'Weather in many places',
    description:
      'Get the weather right now in many places, as one table. An unknown place does not fail the rest.',
    keywords: 'many cities',
    markdown: true,
    effect: 'read',
    parameters: z.object({
      // A blank name is one unknown city, not a reason to refuse the rest.
      cities: z
        .array(z.string().trim().max(200))
        .min(1)
        .max(50)
        .describe('1 to 50 place names or "latitude,longitude"'),
      unit,
    }),
    async execute({ cities, unit }, call) {
      const weather = await open();
      const { survey } = await import('../survey.ts');
      const outcomes = await survey(weather, cities, call);
      const report = citiesReport(outcomes, weather.style(cities[0] ?? '', unit));
      if (report.data.cities.length === 0) throw new ToolError(report.data.errors.join('\n'));
      return asResult(report);
    },
  });
}
