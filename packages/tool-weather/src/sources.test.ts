import { expect, test, vi } from 'vitest';
import { answers, edited, openWeather } from '../test/deck.ts';
import { config, settle } from './config.ts';

const throttled = answers({ error: true, reason: 'Daily API request limit exceeded.' }, 429);
const oslo = { city: 'Oslo' };

test.each([
  ['is throttled', throttled, 'Daily API request limit exceeded'],
  ['is down', answers('<html>', 503), 'HTTP 503'],
  ['hangs up', (response) => response.destroy(), 'broke off'],
  [
    'appends an error to a 200',
    (response, normal) => response.end(`${JSON.stringify(normal()).slice(0, 150)}Unexpected error`),
    'cut off',
  ],
  ['sends other JSON', answers({}), 'unexpected form'],
  ['sends old data', edited(({ current }) => (current.time = '2026-06-09T12:00')), 'not now'],
  [
    'sends another unit',
    edited((body) => (body.current_units = { temperature_2m: '°F' })),
    'another unit',
  ],
  [
    'sends only nulls',
    edited((body) => (body.current = { time: body.current.time })),
    'no readings',
  ],
])('when Open-Meteo %s, MET Norway answers, and the answer says so', async (_, override, cause) => {
  const deck = await openWeather();
  deck.overrides.forecast = override;
  const { text, data } = await deck.call('get_current_weather', oslo);
  expect(data.current).toMatchObject({
    temperature: 7,
    wind_speed: 18,
    feels_like: null,
    as_of: '2026-06-10T12:00+02:00',
  });
  expect(data.source).toContain('MET Norway');
  expect(text).toMatch(new RegExp(`${cause}.*MET Norway answered instead`));
});

test("MET Norway's days count each hour's rain once, and say where they end", async () => {
  const deck = await openWeather();
  deck.overrides.forecast = edited(({ daily }) => daily.temperature_2m_max.pop());
  const { text, data } = await deck.call('get_weather_forecast', { city: 'Oslo', days: 16 });
  expect(data.daily.map((day) => day.precipitation)).toEqual([6, ...Array(8).fill(12)]);
  expect(text).toContain('Only 9 of the 16 days');
  expect(text).toContain('Today covers only its remaining hours');
});

test("MET Norway's rain shows in the row and the days that it falls in", async () => {
  const deck = await openWeather({ now: '2026-06-10T12:00Z' });
  const timeseries = Array.from({ length: 12 }, (_, step) => {
    const time = new Date(Date.now() + step * 6 * 3_600_000).toISOString();
    // From 20:00 to 02:00 in Oslo.
    const [symbol_code, precipitation_amount] = step === 1 ? ['rain', 6] : ['clearsky_day', 0];
    const next_6_hours = { summary: { symbol_code }, details: { precipitation_amount } };
    return { time, data: { instant: { details: { air_temperature: 7 } }, next_6_hours } };
  });
  Object.assign(deck.overrides, {
    forecast: throttled,
    metNorway: answers({ properties: { timeseries } }),
  });
  const { data } = await deck.call('get_weather_forecast', { ...oslo, hourly: true });
  const falls = (rows) => rows.slice(0, 3).map((row) => `${row.condition} ${row.precipitation}`);
  expect(falls(data.daily)).toEqual(['Moderate rain 4', 'Moderate rain 2', 'Clear 0']);
  expect(falls(data.hourly)).toEqual(['Clear null', 'Clear 0', 'Moderate rain 6']);
});

test('MET Norway is not asked before Expires, and then only conditionally', async () => {
  const deck = await openWeather({ config: { cacheSeconds: 0 } });
  deck.overrides.forecast = throttled;
  for (const minute of [20, 40, 55]) {
    vi.setSystemTime(`2026-06-10T10:${minute}Z`);
    expect((await deck.call('get_current_weather', { city: '1.123456,2' })).text).toMatch(
      /7 °C[^]*dates are in UTC/,
    );
  }
  expect(
    deck.services.asked('metNorway').map(({ headers }) => 'if-modified-since' in headers),
  ).toEqual([false, true]);
});

test('with both down, the error names both, and expired data is not shown', async () => {
  const deck = await openWeather();
  await deck.call('get_current_weather', oslo);
  vi.setSystemTime('2026-06-10T10:30Z');
  Object.assign(deck.overrides, { forecast: throttled, metNorway: answers('', 403) });
  const { isError, text } = await deck.call('get_current_weather', oslo);
  expect(isError).toBe(true);
  expect(text).toMatch(/Open-Meteo is limiting.*MET Norway refused/);
  expect((await deck.check()).map(({ ok }) => ok)).toEqual([true, false, false]);
});

test('when both hang, the call ends at its own limit', async () => {
  const deck = await openWeather();
  Object.assign(deck.overrides, { forecast: () => {}, metNorway: () => {} });
  expect((await deck.call('get_current_weather', oslo)).text).toContain(
    'did not answer within 9 s',
  );
});

test('a batch with an answer missing gives no city its neighbour’s weather', async () => {
  const deck = await openWeather();
  deck.overrides.forecast = edited((body) => body.shift());
  const { data } = await deck.call('batch_weather_report', { cities: ['1,1', '50,1', '80,1'] });
  expect(data.cities.map(({ temperature }) => temperature)).toEqual([7, 7, 7]);
});

test.each([[throttled], [answers({})]])(
  'a failed search is not "no such place", and a batch stops searching',
  async (override) => {
    const deck = await openWeather();
    deck.overrides.geocoding = override;
    const cities = [...Array.from({ length: 49 }, (_, n) => `Town ${n}`), '1,1'];
    const { text, data } = await deck.call('batch_weather_report', { cities });
    expect(text).toMatch(/place search.*latitude,longitude/);
    expect([data.failed, data.cities.length]).toEqual([49, 1]);
    expect(deck.services.asked('geocoding').length).toBeLessThanOrEqual(4);
  },
);

test('a key selects the paid hosts', () => {
  const { endpoints } = settle(config.parse({}), { OPEN_METEO_API_KEY: 'k' });
  expect(endpoints.archive).toBe('https://customer-archive-api.open-meteo.com/v1/archive');
  expect(settle(config.parse({ apiKey: '' }), {}).endpoints.forecast).toBe(
    'https://api.open-meteo.com/v1/forecast',
  );
});

test('a key goes to Open-Meteo alone, and a refused one is not repeated', async () => {
  const right = await openWeather({ apiKey: 'right-key', config: { apiKey: 'right-key' } });
  expect((await right.call('get_current_weather', oslo)).data.source).toContain('Open-Meteo');
  const wrong = await openWeather({
    apiKey: 'right-key',
    env: { OPEN_METEO_API_KEY: 'wrong-key' },
  });
  const result = await wrong.call('get_current_weather', { city: '1,1' });
  expect(result.text).toContain('is invalid');
  expect(JSON.stringify([result, wrong.logs, wrong.services.asked('metNorway')])).not.toContain(
    'wrong-key',
  );
});
