import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { readDate } from '../history.ts';
import { asResult } from '../reports/frame.ts';
import { historyReport } from '../reports/history.ts';
import type { OpenWeather } from '../weather.ts';
import { city, unit } from './arguments.ts';

export function addSearchWeather(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'search_weather',
    title: 'Past weather',
    description:
      'Look up past weather, from 1940 to yesterday, with totals and extremes. Long ranges come by month or year.',
    markdown: true,
    effect: 'read',
    parameters: z.object({
      city,
      start_date: z.string().max(40).describe('YYYY-MM-DD'),
      end_date: z.string().max(40).optional().describe('YYYY-MM-DD, inclusive, default start_date'),
      unit,
    }),
    async execute({ city, start_date, end_date, unit }, call) {
      const weather = await open();
      const start = readDate('start_date', start_date);
      const end = end_date ? readDate('end_date', end_date) : start;
      const history = await weather.history(city, call, [start, end]);
      return asResult(historyReport(history, weather.style(city, unit)));
    },
  });
}
