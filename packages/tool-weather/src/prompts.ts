import type { Call, Deck } from '@plugdeck/core';
import * as z from 'zod';
import { completeFrom } from './places/favourites.ts';
import { detailReport } from './reports/detail.ts';
import { historyReport } from './reports/history.ts';
import { city } from './tools/arguments.ts';
import type { OpenWeather, Weather } from './weather.ts';

const GROUNDING = 'Use only the data below, say where it is missing (n/a), and credit its source.';

const PERIODS = {
  daily: 'over the next 24 hours',
  weekly: 'over the next 7 days',
  monthly: 'over the last 30 days, and the outlook for the next 16',
};

const ASPECTS = {
  temperature: 'Say which is warmer, by how much, and how that changes over the week.',
  comfort:
    'Weigh felt temperature, humidity, wind and rain, and say which is more comfortable outdoors.',
  travel: 'Say which is better to visit this week, on which days, and what to pack.',
};

/** The prompts, each filled with fetched data. */
export function addPrompts(deck: Deck, open: OpenWeather, cities: string[]) {
  const complete = completeFrom(cities);

  function reportsFor(weather: Weather, city: string, period: keyof typeof PERIODS, call: Call) {
    if (period === 'daily') return [detailReport(weather, city, call, 2, 24)];
    if (period === 'weekly') return [detailReport(weather, city, call, 7)];
    const past = weather
      .history(city, call)
      .then((history) => historyReport(history, weather.style(city)));
    return [past, detailReport(weather, city, call, 16)];
  }

  deck.addPrompt({
    name: 'weather-analysis',
    title: 'Analyse the weather',
    description: 'Analyse the weather of a place over a day, a week or a month.',
    parameters: z.object({
      city,
      period: z
        .enum(['daily', 'weekly', 'monthly'])
        .default('daily')
        .describe('daily (default), weekly or monthly'),
      focus: z.string().trim().max(500).optional().describe('What matters to you, such as cycling'),
    }),
    complete: { city: complete },
    async render({ city, period, focus }, call) {
      const reports = await Promise.all(reportsFor(await open(), city, period, call));
      const task = `Analyse this place's weather ${PERIODS[period]}: the pattern, anything unusual, and practical advice.`;
      return [
        task,
        ...(focus ? [`Focus on: ${focus}`] : []),
        GROUNDING,
        ...reports.map(({ text }) => text),
      ].join('\n\n');
    },
  });

  deck.addPrompt({
    name: 'city-comparison',
    title: 'Compare two cities',
    description: 'Compare the coming week in two places.',
    parameters: z.object({
      city1: city,
      city2: city,
      aspect: z
        .enum(['temperature', 'comfort', 'travel'])
        .default('temperature')
        .describe('temperature (default), comfort or travel'),
    }),
    complete: { city1: complete, city2: complete },
    async render({ city1, city2, aspect }, call) {
      const weather = await open();
      const reports = await Promise.all(
        [city1, city2].map((city) => detailReport(weather, city, call, 7)),
      );
      const task = `Compare the weather of these two places. ${ASPECTS[aspect]}`;
      return [task, GROUNDING, ...reports.map(({ text }) => text)].join('\n\n');
    },
  });
}
