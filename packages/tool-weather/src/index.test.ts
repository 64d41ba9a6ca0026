import { describe, expect, test, vi } from 'vitest';
import { edited, openWeather } from '../test/deck.ts';

describe('get_current_weather', () => {
  test('names the place, its time, the units and the source, in text and in data', async () => {
    const { text, data } = await (
      await openWeather()
    ).call('get_current_weather', { city: 'Paris, Texas' });
    expect(data).toMatchObject({
      place: { name: 'Paris, Texas, United States', timezone: 'America/Chicago' },
      local_time: '2026-06-10T05:20-05:00',
      current: {
        as_of: '2026-06-10T05:15-05:00',
        condition: 'Partly cloudy',
        temperature: 10.8,
        wind_from: 'SW',
      },
      units: { temperature: '°C', wind: 'km/h' },
    });
    for (const part of [data.place.name, data.local_time, '10.8 °C', data.source])
      expect(text).toContain(part);
    expect(data.source).toContain('https://open-meteo.com');
  });

  test('follows the default unit and language, and the argument beats them', async () => {
    const deck = await openWeather({
      env: { WEATHER_UNIT: ' Fahrenheit' },
      config: { language: 'zh' },
    });
    const { data } = await deck.call('get_current_weather', { city: 'Paris, Texas' });
    expect(data.current).toMatchObject({ condition: '多云', temperature: 51.4, wind_gusts: 18.6 });
    const metric = await deck.call('get_current_weather', {
      city: 'Paris, Texas',
      unit: 'celsius',
    });
    expect(metric.data.current.temperature).toBe(10.8);
  });

  test('a new city costs at most 3 requests, for 100 callers as for one, and a repeat none', async () => {
    const deck = await openWeather();
    const ask = () => deck.call('get_current_weather', { city: '北京' });
    const results = await Promise.all(Array.from({ length: 100 }, ask));
    expect(new Set(results.map(({ data }) => data.current.condition))).toEqual(new Set(['多云']));
    await ask();
    expect(deck.services.requests).toHaveLength(3);
    vi.setSystemTime('2026-06-10T10:26Z');
    await ask();
    expect(deck.services.requests).toHaveLength(4);
  });

  test.each([
    ['Lonely Rock', -45.5],
    ['Greenwich', 0],
    ['0,0', 0],
  ])('works for %s', async (city, longitude) => {
    const { data } = await (await openWeather()).call('get_current_weather', { city });
    expect(data.place.longitude).toBe(longitude);
    expect(data.current.temperature).toBeTypeOf('number');
  });

  test('shows a null as missing', async () => {
    const deck = await openWeather();
    deck.overrides.forecast = edited(
      ({ current }) => (current.temperature_2m = current.wind_direction_10m = null),
    );
    const { text, data } = await deck.call('get_current_weather', {
      city: 'Oslo',
      unit: 'fahrenheit',
    });
    expect(data.current).toMatchObject({ temperature: null, wind_from: null });
    expect(text).toContain('Partly cloudy, n/a (feels');
  });
});

describe('get_weather_forecast', () => {
  const forecast = async (now, args) =>
    (await (await openWeather({ now })).call('get_weather_forecast', args)).data;

  test('gives three days by default, from the local today', async () => {
    const { daily, hourly } = await forecast('2026-06-10T20:00Z', { city: 'Sydney' });
    expect(daily.map(({ date, weekday }) => `${weekday} ${date}`)).toEqual([
      'Thu 2026-06-11',
      'Fri 2026-06-12',
      'Sat 2026-06-13',
    ]);
    expect(hourly).toBeUndefined();
  });

  test.each([
    ['2026-10-24', '2026-10-25', 25, '06:00–17:00', ['02:00+02:00', '02:00+01:00']],
    ['2026-03-28', '2026-03-29', 23, '08:00–19:00', ['03:00+02:00', '04:00+02:00']],
  ])(
    'from %s, has each date once and true local times on %s',
    async (today, change, length, daylight, times) => {
      const { daily, hourly } = await forecast(`${today}T10:00Z`, { city: 'Berlin', hourly: true });
      expect(new Set(daily.map(({ date }) => date)).size).toBe(3);
      expect(daily.slice(0, 2).map((day) => day.daylight)).toEqual(['07:00–18:00', daylight]);
      const day = hourly.filter(({ time }) => time.startsWith(change));
      expect(day).toHaveLength(length);
      expect(day.slice(2, 4).map(({ time }) => time.slice(11))).toEqual(times);
    },
  );

  test("puts India's hourly values on the half hour", async () => {
    const { hourly } = await forecast('2026-06-10T10:20Z', { city: 'Delhi', hourly: true });
    expect(hourly[0].time).toBe('2026-06-10T15:30+05:30');
  });

  test('names polar night and midnight sun', async () => {
    const deck = await openWeather();
    deck.overrides.forecast = edited(({ daily }) => {
      daily.sunrise[0] = daily.sunset[0] = '2026-06-10T00:00';
      [daily.sunrise[1], daily.sunset[1]] = ['2026-06-11T00:00', '2026-06-12T00:00'];
    });
    const { data } = await deck.call('get_weather_forecast', { city: '80,0', days: 2 });
    expect(data.daily.map((day) => day.daylight)).toEqual(['polar night', 'midnight sun']);
  });

  test.each([5, 16])('%i hourly days fit a result, and lose no rain', async (days) => {
    const deck = await openWeather({ now: '2026-06-10T00:10Z' });
    deck.overrides.forecast = edited(({ hourly }) => hourly.weather_code.fill(96));
    const { text, data } = await deck.call('get_weather_forecast', {
      city: '1,1',
      days,
      hourly: true,
    });
    expect(text.length + JSON.stringify(data).length).toBeLessThan(40_000);
    expect(data.daily).toHaveLength(days);
    expect(data.hourly[1].precipitation).toBe(days === 5 ? 0.1 : 0.3);
    expect(text.includes('3 hours apart')).toBe(days === 16);
  });
});

describe('several cities', () => {
  test('compare_weather is a table from one weather request', async () => {
    const deck = await openWeather();
    const { text } = await deck.call('compare_weather', { city1: '10,10', city2: '60,10' });
    expect(text).toMatch(/^\|Place\|.*\n.*\n\|10,10\|.*\|28.6\|.*\n\|60,10\|.*\|3.6\|/);
    expect(deck.services.requests).toHaveLength(1);
  });

  test('a batch of 50 reports progress, shares one request, and survives an unknown city', async () => {
    const deck = await openWeather();
    const cities = [
      'Oslo',
      'Nowhereville',
      'Tokyo',
      ...Array.from({ length: 47 }, (_, n) => `${n},20`),
    ];
    const onprogress = vi.fn();
    const { text, data } = await deck.call('batch_weather_report', { cities }, { onprogress });
    expect(data.cities.map(({ place }) => place)).toEqual([
      'Oslo, Norway',
      'Tokyo, Japan',
      ...cities.slice(3),
    ]);
    expect([data.cities[2].temperature, data.cities[42].temperature]).toEqual([33.6, 13.6]);
    expect(text).toContain('No place matches "Nowhereville"');
    expect(deck.services.asked('forecast')).toHaveLength(1);
    expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ total: 51 }));
  });

  test('a blank name in a batch does not lose the rest', async () => {
    const deck = await openWeather();
    const { data } = await deck.call('batch_weather_report', { cities: ['Oslo', ' '] });
    expect([data.cities.length, data.failed]).toEqual([1, 1]);
  });

  test.each([
    ['geocoding', 'Town '],
    ['forecast', '1,'],
  ])('cancelling a batch hangs up on %s', async (service, prefix) => {
    const deck = await openWeather();
    const controller = new AbortController();
    const hungUp = vi.fn();
    deck.overrides[service] = (response) => {
      response.on('close', hungUp);
      controller.abort();
    };
    const cities = Array.from({ length: 50 }, (_, n) => prefix + n);
    await expect(
      deck.call('batch_weather_report', { cities }, { signal: controller.signal }),
    ).rejects.toThrow(/abort/i);
    await expect.poll(() => hungUp.mock.calls).not.toHaveLength(0);
    expect(deck.services.requests.length).toBeLessThanOrEqual(4);
    expect(deck.services.asked('metNorway')).toEqual([]);
  });
});

describe('search_weather', () => {
  const search = (deck, start_date, end_date) =>
    deck.call('search_weather', { city: 'Oslo', start_date, end_date });

  test('gives totals and extremes, and counts what is missing', async () => {
    const deck = await openWeather();
    deck.overrides.archive = edited(({ daily }) => {
      daily.temperature_2m_max = [3, 9, null];
      daily.temperature_2m_min = [-4, 2, null];
      daily.temperature_2m_mean = [1, 4, null];
      daily.precipitation_sum = [0.4, 7, null];
    });
    const { text, data } = await search(deck, '2024/2/28', '2024-03-01');
    expect(data.totals).toMatchObject({
      days_recorded: 2,
      mean: 2.5,
      precipitation: 7.4,
      wet_days: 1,
    });
    expect(data.extremes).toMatchObject({
      hottest: { date: '2024-02-29', value: 9 },
      coldest: { date: '2024-02-28', value: -4 },
    });
    expect(data.records[2]).toMatchObject({
      period: '2024-03-01',
      high: null,
      precipitation: null,
    });
    expect(text).toContain('1 of the 3 days lack data');
  });

  test.each([
    ['2020-01-01', '', 'day', 1, 2.4],
    ['2020-01-01', '2020-12-31', 'month', 12, 74.4],
    ['1940-01-01', '2030-01-01', 'year', 87, 878.4],
  ])('%s to %j comes by %s', async (start, end, by, rows, first) => {
    const { text, data } = await search(await openWeather(), start, end);
    expect([data.grouped_by, data.records.length, data.records[0].precipitation]).toEqual([
      by,
      rows,
      first,
    ]);
    expect(data.end_date <= '2026-06-09').toBe(true);
    expect(text.length + JSON.stringify(data).length).toBeLessThan(40_000);
  });

  test('names part of a month by its dates, and counts a day without a mean as missing', async () => {
    const deck = await openWeather();
    deck.overrides.archive = edited(({ daily }) => (daily.temperature_2m_mean[0] = null));
    const { data } = await search(deck, '2024-01-30', '2024-04-01');
    expect(data.records.map(({ period, days_recorded }) => [period, days_recorded])).toEqual([
      ['2024-01-30 to 2024-01-31', 1],
      ['2024-02', 29],
      ['2024-03', 31],
      ['2024-04-01 to 2024-04-01', 1],
    ]);
  });

  test('knows when yesterday was at coordinates beside the date line', async () => {
    const deck = await openWeather({ now: '2026-06-10T12:00Z' });
    const dates = { start_date: '2026-06-10', end_date: '2026-06-11' };
    const { data } = await deck.call('search_weather', { city: '-13.83,-171.77', ...dates });
    expect(data).toMatchObject({ local_time: '2026-06-11T01:00+13:00', end_date: '2026-06-10' });
  });

  test.each([
    ['1939-12-31', '1940-02-01', 'Records begin on 1940-01-01'],
    ['2023-02-29', '', 'not a date'],
    ['01/02/2023', '', 'YYYY-MM-DD'],
    ['2023-02-02', '2023-02-01', 'before start_date'],
    ['2026-06-10', '', 'use get_weather_forecast'],
  ])('refuses %s to %j', async (start, end, message) => {
    const deck = await openWeather();
    expect(await search(deck, start, end)).toMatchObject({
      isError: true,
      text: expect.stringContaining(message),
    });
    expect(deck.services.asked('archive')).toEqual([]);
  });
});

test('get_air_quality rates both indexes at the edges of their bands', async () => {
  const { text, data } = await (await openWeather()).call('get_air_quality', { city: 'Delhi' });
  expect(text).toContain('US AQI 101 (Unhealthy for sensitive groups), European AQI 40 (Fair)');
  expect(data).toMatchObject({ pollutants: { pm2_5: 36 } });
  expect(data.pollen).toEqual({});
});

test('weather_chart says when its lows and highs miss some hours', async () => {
  const deck = await openWeather();
  deck.overrides.forecast = edited(({ hourly }) => hourly.temperature_2m.fill(null, 10, 20));
  const { text } = await deck.call('weather_chart', { city: 'Oslo', chart_type: 'temperature' });
  expect(text).toContain('Some hours have no value');
});

test.each(['temperature', 'humidity', 'wind'])(
  'weather_chart draws %s as a PNG, with a summary',
  async (chart_type) => {
    const { content, text, data } = await (
      await openWeather()
    ).call('weather_chart', { city: '北京', chart_type });
    const png = Buffer.from(content[1].data, 'base64');
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([
      'PNG',
      960,
      480,
    ]);
    expect(data.daily[0].high).toBe({ temperature: 17, humidity: 85, wind: 22 }[chart_type]);
    expect(text).toContain('2026-06-10 to 2026-06-12');
  },
);

test('the tool list stays within its share', async () => {
  const { tools } = await (await openWeather()).client.listTools();
  const listed = tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  expect(JSON.stringify(listed).length).toBeLessThan(4600);
});

test('callers take turns at a busy host', async () => {
  const deck = await openWeather();
  const other = await deck.as('other');
  const held: (() => void)[] = [];
  deck.overrides.airQuality = (response, normal) =>
    held.push(() => response.end(JSON.stringify(normal())));
  const order: string[] = [];
  const ask = (who, city) => who.call('get_air_quality', { city }).then(() => order.push(city));
  const calls = ['1,1', '2,2', '3,3', '4,4'].map((city) => ask(deck, city));
  await vi.waitUntil(() => held.length);
  calls.push(ask(other, '9,9'));
  // Its answer comes after the call above has joined the queue.
  await other.call('get_current_weather', { city: '0,0' });
  for (const _ of calls) (await vi.waitUntil(() => held.shift()))();
  await Promise.all(calls);
  expect(order.indexOf('9,9')).toBeLessThan(3);
});
