import { definePlugin } from '@plugdeck/core';
import { config, settle, variables } from './config.ts';
import { addChecks } from './health.ts';
import { addPrompts } from './prompts.ts';
import { addResources } from './resources.ts';
import { addBatchWeatherReport } from './tools/batch-weather-report.ts';
import { addCompareWeather } from './tools/compare-weather.ts';
import { addGetAirQuality } from './tools/get-air-quality.ts';
import { addGetCurrentWeather } from './tools/get-current-weather.ts';
import { addGetWeatherForecast } from './tools/get-weather-forecast.ts';
import { addSearchWeather } from './tools/search-weather.ts';
import { addWeatherChart } from './tools/weather-chart.ts';
import type { Weather } from './weather.ts';

/** Weather now, forecasts, history, air quality and charts, for any place name. */
export default definePlugin({
  name: 'weather',
  config,
  variables,
  register(deck, given) {
    const settings = settle(given, deck.env);
    let weather: Promise<Weather> | undefined;
    const open = () =>
      (weather ??= import('./weather.ts').then(({ Weather }) => new Weather(settings, deck.log)));
    deck.secret(settings.apiKey);
    addGetCurrentWeather(deck, open);
    addGetWeatherForecast(deck, open);
    addCompareWeather(deck, open);
    addBatchWeatherReport(deck, open);
    addWeatherChart(deck, open);
    addSearchWeather(deck, open);
    addGetAirQuality(deck, open);
    addResources(deck, open, settings);
    addPrompts(deck, open, settings.cities);
    addChecks(deck, open);
    deck.onClose(async () => (await weather)?.close());
  },
});
