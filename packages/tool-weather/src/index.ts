import { definePlugin } from '@plugdeck/core';
import { config, settle, variables } from './config.js';
import { checkServices } from './health.js';
import { addPrompts } from './prompts.js';
import { addResources } from './resources.js';
import { addBatchWeatherReport } from './tools/batch-weather-report.js';
import { addCompareWeather } from './tools/compare-weather.js';
import { addGetAirQuality } from './tools/get-air-quality.js';
import { addGetCurrentWeather } from './tools/get-current-weather.js';
import { addGetWeatherForecast } from './tools/get-weather-forecast.js';
import { addSearchWeather } from './tools/search-weather.js';
import { addWeatherChart } from './tools/weather-chart.js';
import type { Weather } from './weather.js';

/** Weather now, forecasts, history, air quality and charts, for any place name. */
export default definePlugin({
  name: 'weather',
  config,
  variables,
  register(deck, given) {
    const settings = settle(given, deck.env);
    let weather: Promise<Weather> | undefined;
    const open = () =>
      (weather ??= import('./weather.js').then(({ Weather }) => new Weather(settings, deck.log)));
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
    deck.onCheck(async (signal) => checkServices(await open(), signal));
    deck.onClose(async () => (await weather)?.close());
  },
});
