import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { currentReport } from '../reports/current.ts';
import { asResult } from '../reports/frame.ts';
import type { OpenWeather } from '../weather.ts';
import { city, unit } from './arguments.ts';

export function addGetCurrentWeather(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'get_current_weather',
    title: 'Current weather',
    description:
      'Get the weather right now in one place: condition, temperature, wind and humidity.',
    keywords: 'today outside rain',
    markdown: true,
    effect: 'read',
    parameters: z.object({ city, unit }),
    async execute({ city, unit }, call) {
      const weather = await open();
      return asResult(currentReport(await weather.current(city, call), weather.style(city, unit)));
    },
  });
}
