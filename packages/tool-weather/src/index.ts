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
import { Weather } from './weather.js';

/** Weather now, forecasts, history, air quality and charts, for any place name. */
export default definePlugin({
  name: 'weather',
  config,
  variables,
  register(deck, given) {
    const weather = new Weather(settle(given, deck.env), deck.log);
    deck.secret(weather.settings.apiKey);
    addGetCurrentWeather(deck, weather);
    addGetWeatherForecast(deck, weather);
    addCompareWeather(deck, weather);
    addBatchWeatherReport(deck, weather);
    addWeatherChart(deck, weather);
    addSearchWeather(deck, weather);
    addGetAirQuality(deck, weather);
    addResources(deck, weather);
    addPrompts(deck, weather);
    deck.onCheck((signal) => checkServices(weather, signal));
    deck.onClose(() => weather.close());
  },
});
