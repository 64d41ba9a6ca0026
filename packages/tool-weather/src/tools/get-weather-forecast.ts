import type { Deck } from '@plugdeck/core';
import * as z from 'zod';
import { forecastReport } from '../reports/forecast.ts';
import { asResult } from '../reports/frame.ts';
import type { OpenWeather } from '../weather.ts';
import { city, days, unit } from './arguments.ts';

export function addGetWeatherForecast(deck: Deck, open: OpenWeather) {
  deck.addTool({
    name: 'get_weather_forecast',
    title: 'Weather forecast',
    description:
      'Get the forecast for today and coming days: highs, lows, precipitation, wind, UV, sunrise and sunset.',
    keywords: 'tomorrow week rain snow',
    markdown: true,
    effect: 'read',
    parameters: z.object({
      city,
      days,
      unit,
      hourly: z.boolean().default(false).describe('Add hourly rows, default false'),
    }),
    async execute({ city, days, unit, hourly }, call) {
      const weather = await open();
      const forecast = await weather.forecast(city, call);
      return asResult(
        forecastReport(forecast, weather.style(city, unit), days, hourly ? Infinity : 0),
      );
    },
  });
}
