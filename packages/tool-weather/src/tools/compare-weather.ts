import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { citiesReport } from '../reports/cities.ts';
import { asResult } from '../reports/frame.ts';
import type { OpenWeather } from '../weather.ts';
import { city, place, unit } from './arguments.ts';

export function addCompareWeather(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'compare_weather',
    title: 'Compare weather',
    description: 'Compare the weather right now in two places, as a table.',
    keywords: 'versus warmer colder',
    markdown: true,
    effect: 'read',
    parameters: z.object({ city1: city, city2: place.describe('The other place'), unit }),
    async execute({ city1, city2, unit }, call) {
      const weather = await open();
      const outcomes = await Promise.all(
        [city1, city2].map(async (city) => ({ city, located: await weather.current(city, call) })),
      );
      return asResult(citiesReport(outcomes, weather.style(city1, unit)));
    },
  });
}
