import { readFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findFixture } from '../../../tests/support/environment.ts';
import { answers, openWeather } from '../test/deck.ts';
import { Answer, answerSchema } from './providers/open-meteo-answer.ts';

const folder = findFixture('recordings');
const load = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, 'utf8'));
const failure = (part) => ({ isError: true, text: expect.stringContaining(part) });
const data = (expected) => ({ data: expected });
const first = (row) => expect.arrayContaining([expect.objectContaining(row)]);
const anywhere = { city: '1,1' };

// The recording, when it was made, the call, and what must come of it.
const REPLAYS: [string, ...unknown[]][] = [
  [
    'geocoding-boston',
    undefined,
    'get_current_weather',
    { city: 'Boston' },
    data({ place: { name: 'Boston, Massachusetts, United States' } }),
  ],
  [
    'geocoding-boston',
    undefined,
    'get_current_weather',
    { city: 'Boston, GA' },
    data({ place: { name: 'Boston, Georgia, United States' } }),
  ],
  [
    'geocoding-frederick',
    undefined,
    'get_current_weather',
    { city: 'Frederick, CO' },
    data({ place: { name: 'Frederick, Colorado, United States' } }),
  ],
  [
    'geocoding-hollywood',
    undefined,
    'get_current_weather',
    { city: 'Hollywood' },
    { text: expect.stringMatching(/^\*\*Hollywood, California[^]*"Hollywood, Florida/) },
  ],
  [
    'geocoding-missing-fields',
    undefined,
    'get_current_weather',
    { city: 'Antarctica' },
    data({ place: { name: 'Antarctica' } }),
  ],
  [
    'geocoding-empty',
    undefined,
    'get_current_weather',
    { city: 'Zzqx' },
    failure('No place matches'),
  ],
  [
    'forecast-boston-current-daily',
    '2026-06-02T13:05Z',
    'get_current_weather',
    anywhere,
    data({
      current: {
        as_of: '2026-06-02T09:00-04:00',
        temperature: 14.5,
        wind_from: 'NW',
        pressure_hpa: null,
      },
    }),
  ],
  [
    'forecast-new-york-current-hourly-daily',
    '2026-02-06T21:35Z',
    'get_weather_forecast',
    { ...anywhere, hourly: true },
    data({
      daily: first({
        date: '2026-02-07',
        low: -17.7,
        condition: 'Slight snow',
        daylight: '06:59–17:20',
      }),
      hourly: first({ time: '2026-02-06T16:00-05:00' }),
    }),
  ],
  [
    'forecast-trailing-nulls',
    '2026-08-09T18:50Z',
    'get_weather_forecast',
    { ...anywhere, days: 8 },
    data({ daily: first({ date: '2026-08-16', high: null, low: null, condition: null }) }),
  ],
  [
    'forecast-berlin-gmt',
    '2023-11-13T10:50Z',
    'get_weather_forecast',
    anywhere,
    data({ daily: first({ date: '2023-11-13', condition: 'Slight rain showers', high: null }) }),
  ],
  [
    'forecast-munich-unixtime-legacy',
    '2026-02-07T15:20Z',
    'get_weather_forecast',
    anywhere,
    data({ daily: first({ date: '2026-02-07', high: 9.5, daylight: '07:32–17:22' }) }),
  ],
  [
    'archive-1953-storm',
    undefined,
    'search_weather',
    { ...anywhere, start_date: '1953-01-31', end_date: '1953-02-01' },
    data({
      totals: { precipitation: 24.4, high: null },
      extremes: { strongest_gust: { date: '1953-01-31', value: 89.6 } },
    }),
  ],
  [
    'archive-adelaide-hourly',
    undefined,
    'search_weather',
    { ...anywhere, start_date: '2025-01-10' },
    failure('no daily data'),
  ],
  [
    'air-quality-enschede-current-hourly',
    '2026-10-03T10:30Z',
    'get_air_quality',
    anywhere,
    data({ european_aqi: { value: 44, level: 'Moderate' }, pollen: { grass_pollen: 0 } }),
  ],
  [
    'air-quality-amsterdam-hourly',
    '2026-07-10T22:10Z',
    'get_air_quality',
    anywhere,
    failure('no current data'),
  ],
];
const SERVICES = {
  geocoding: 'geocoding',
  forecast: 'forecast',
  archive: 'archive',
  air: 'airQuality',
};

describe.skipIf(!folder)('recorded answers of the real services', () => {
  test.each(REPLAYS)('%s', async (name, now, tool, args, expected) => {
    const deck = await openWeather({ now });
    deck.overrides[SERVICES[name.split('-')[0]]] = answers(load(`open-meteo/${name}`));
    expect(await deck.call(tool, args)).toMatchObject(expected);
  });

  test('every Open-Meteo recording is replayed', () => {
    const replayed = new Set(REPLAYS.map(([name]) => `${name}.json`));
    expect(replayed).toEqual(new Set(readdirSync(`${folder}/open-meteo`)));
  });

  test("January's hours, labelled with July's offset, get January's wall clock", () => {
    const answer = new Answer(answerSchema.parse(load('open-meteo/archive-1953-storm')));
    expect(answer.zone.time(answer.rows('hourly')[0].at)).toBe('1953-01-30T23:00+01:00');
  });

  test.each([
    [
      'compact-oslo',
      '2026-02-06T21:10Z',
      'Oslo',
      { temperature: -5.8, wind_speed: 21.6, condition: 'Moderate snow' },
    ],
    [
      'compact-beijing-with-headers',
      '2020-07-20T11:20Z',
      'Beijing',
      { temperature: 30.4, condition: 'Clear' },
    ],
  ])('%s', async (name, now, city, current) => {
    const deck = await openWeather({ now });
    const recording = load(`met-norway/${name}`);
    Object.assign(deck.overrides, {
      forecast: answers('', 500),
      metNorway: answers(recording.data ?? recording),
    });
    expect((await deck.call('get_current_weather', { city })).data.current).toMatchObject(current);
    const { daily } = (await deck.call('get_weather_forecast', { city, days: 8 })).data;
    expect(daily.filter((day) => day.precipitation !== null && day.high >= day.low)).toHaveLength(
      8,
    );
  });
});
