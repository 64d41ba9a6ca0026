import { connect } from '@plugdeck/core/testing';
import { afterAll, expect, test } from 'vitest';
import plugin from '../src/index.ts';

const deck = await connect(plugin, { env: process.env });
afterAll(() => deck.close());

test('the place search and both providers answer', async () => {
  expect((await deck.check()).filter(({ ok }) => !ok)).toEqual([]);
});

test.each([
  ['北京', 39.9, 116.4],
  ['上海', 31.2, 121.5],
  ['München', 48.1, 11.6],
  ['Roma', 41.9, 12.5],
  ['Londres', 51.5, -0.1],
  ['Wien', 48.2, 16.4],
  ['Москва', 55.8, 37.6],
  ['東京', 35.7, 139.7],
  ['sao paulo', -23.5, -46.6],
  ['Paris, Texas', 33.7, -95.6],
  ['Reno NV', 39.5, -119.8],
])('%s is the well-known place', async (city, latitude, longitude) => {
  expect((await deck.call('get_current_weather', { city })).data).toMatchObject({
    place: { latitude: expect.closeTo(latitude, 0), longitude: expect.closeTo(longitude, 0) },
    current: { temperature: expect.any(Number) },
  });
});

test.each([
  ['get_weather_forecast', { city: 'Delhi', days: 16, hourly: true }],
  ['batch_weather_report', { cities: ['Oslo', 'Lima', '0,0'] }],
  ['weather_chart', { city: '北京' }],
  ['search_weather', { city: 'London', start_date: '1953-01-31', end_date: '1953-02-01' }],
  ['get_air_quality', { city: 'Berlin' }],
])('%s is answered by Open-Meteo', async (tool, args) => {
  expect((await deck.call(tool, args)).text).toMatch(/by Open-Meteo \S+ CC BY 4\.0\.$/);
});
