// The Limits table of the weather plugin, each just below and just above.
import { expect, it, onTestFinished, vi } from 'vitest';
import { Painter } from '../../packages/charts/src/painter.ts';
import { PlaceFinder } from '../../packages/tool-weather/src/places/finder.ts';
import { answers, openWeather } from '../../packages/tool-weather/test/deck.ts';

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const spot = (n) => `${10 + n / 100},10`;
const later = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
const DAY = { start_date: '2020-01-01', end_date: '2020-01-01' };

it('when every service hangs, every tool says so at its time limit', async () => {
  const deck = await openWeather();
  await deck.call('get_current_weather', { city: '0,0' });
  for (const service of Object.keys(deck.services.endpoints)) deck.overrides[service] = () => {};
  const calls = ['Oslo', '1,1'].flatMap((city): [string, Record<string, unknown>][] => [
    ['get_current_weather', { city }],
    ['get_weather_forecast', { city }],
    ['compare_weather', { city1: city, city2: '2,2' }],
    ['batch_weather_report', { cities: [city, ...times(48, (n) => `Town ${n}`), '3,3'] }],
    ['weather_chart', { city }],
    ['search_weather', { city, ...DAY }],
    ['get_air_quality', { city }],
  ]);
  const started = performance.now();
  for (const result of await Promise.all(calls.map(([tool, args]) => deck.call(tool, args)))) {
    expect(result).toMatchObject({ isError: true, text: expect.stringMatching(/within [\d.]+ s/) });
  }
  // One wait after another would take 13 s.
  expect(performance.now() - started).toBeLessThan(12_000);
});

it.each([
  ['get_current_weather', 200, (n) => ({ city: '1,1.'.padEnd(n, '0') })],
  ['get_weather_forecast', 16, (days) => ({ city: 'Oslo', days })],
  ['batch_weather_report', 50, (n) => ({ cities: times(n, spot) })],
])('%s takes %i, and no more', async (tool, limit, make) => {
  const deck = await openWeather();
  expect(await deck.call(tool, make(limit))).toMatchObject({ isError: false });
  expect((await deck.call(tool, make(limit + 1))).text).toContain(`<=${limit}`);
});

it('hourly rows thin out beyond 5 days, and history beyond 62 days and 5 years', async () => {
  const deck = await openWeather({ now: '2026-06-10T00:00Z' });
  const hours = async (days) =>
    Object((await deck.call('get_weather_forecast', { city: '0,0', days, hourly: true })).data)
      .hourly.length;
  expect([await hours(5), await hours(6)]).toEqual([5 * 24, 6 * 8]);
  for (const [end_date, grouped_by] of [
    ['2019-03-03', 'day'],
    ['2019-03-04', 'month'],
    ['2023-12-31', 'month'],
    ['2024-01-02', 'year'],
  ]) {
    const args = { city: '0,0', start_date: '2019-01-01', end_date };
    expect((await deck.call('search_weather', args)).data).toMatchObject({ grouped_by });
  }
});

it("a batch's errors stop at 4,000 characters, and the rest are counted", async () => {
  const deck = await openWeather();
  const errors = async (count) =>
    (await deck.call('batch_weather_report', { cities: times(count, (n) => `Zz${n + 10}`) })).text;
  const fit = Math.floor(4000 / (await errors(1)).length);
  expect(await errors(fit)).not.toContain('more like these');
  expect(await errors(fit + 1)).toContain('1 more like these');
});

it.each([
  ['get_current_weather', 'forecast', 120],
  ['get_air_quality', 'airQuality', 180],
])('%s takes %s data up to %i minutes old', async (tool, service, limit) => {
  async function textAt(age) {
    const deck = await openWeather({ now: '2026-06-10T10:00Z' });
    deck.overrides[service] = (response, normal) => {
      response.end(JSON.stringify(normal()));
      later(age);
    };
    return (await deck.call(tool, { city: '0,0' })).text;
  }
  expect(await textAt(limit)).not.toContain('not now');
  expect(await textAt(limit + 1)).toContain('not now');
});

/** Asks for `limit` things, and then one more, which alone may push out the least recently used. */
async function expectToKeep(limit, ask, requests) {
  await ask(0);
  await ask(1);
  for (let from = 2; from < limit; from += 50) {
    await Promise.all(times(Math.min(50, limit - from), (n) => ask(from + n)));
  }
  const costOf = async (n) => {
    const before = requests();
    await ask(n);
    return requests() - before;
  };
  expect([await costOf(0), await costOf(limit), await costOf(1)]).toEqual([0, 1, 1]);
}

it.each([
  [1000, 'forecast', 'get_current_weather', {}],
  [100, 'forecast', 'get_weather_forecast', {}],
  [500, 'airQuality', 'get_air_quality', {}],
  [100, 'archive', 'search_weather', DAY],
  [100, 'metNorway', 'get_current_weather', {}],
] as const)('keeps %i answers from %s for %s', async (limit, service, tool, args) => {
  const fallback = service === 'metNorway';
  const deck = await openWeather({ config: fallback ? { cacheSeconds: 0 } : {} });
  if (fallback) deck.overrides.forecast = answers('', 429);
  const ask = (n) => deck.call(tool, { city: spot(n), ...args });
  await expectToKeep(limit, ask, () => deck.services.asked(service).length);
});

it('keeps 2,000 places', async () => {
  const search = vi.fn(async (name) => [{ name, latitude: 1, longitude: 1, population: 1e6 }]);
  const finder = new PlaceFinder({ search });
  const ask = (n) => finder.find(`Town${n}`, new AbortController().signal);
  await expectToKeep(2000, ask, () => search.mock.calls.length);
});

it.each([
  ['a place', 24 * 60, 'Oslo', 'geocoding'],
  ['an unknown name', 10, 'Zzz', 'geocoding'],
  ['history', 60, '0,0', 'archive'],
] as const)('keeps %s for %i minutes', async (_, limit, city, service) => {
  const deck = await openWeather();
  const requestsAfter = async (minutes) => {
    later(minutes);
    await deck.call('search_weather', { city, ...DAY });
    return deck.services.asked(service).length;
  };
  expect([await requestsAfter(0), await requestsAfter(limit - 1), await requestsAfter(1)]).toEqual([
    1, 1, 2,
  ]);
});

it('has 100 favourites, and watches 100 places', async () => {
  await expect(openWeather({ config: { cities: times(101, spot) } })).rejects.toThrow('<=100');
  const { client } = await openWeather({ config: { cities: times(100, spot) }, era: 'legacy' });
  const watch = (n) =>
    client.subscribeResource({ uri: `weather://cities/${encodeURIComponent(spot(n))}/current` });
  await Promise.all(times(100, watch));
  await expect(watch(100)).rejects.toThrow('100');
});

it('draws one chart, lets 128 wait, and refuses the next', async () => {
  const painter = new Painter();
  onTestFinished(() => painter.close());
  const outcomes = times(130, () => painter.paint(Object({})).catch(({ message }) => message));
  painter.close();
  expect((await Promise.all(outcomes)).findIndex((said) => said.includes('Too much'))).toBe(129);
});

it('draws for 20 s, on a heap of 256 MB', async () => {
  const painter = new Painter(new URL('../support/stand-in-worker.js', import.meta.url));
  onTestFinished(() => painter.close());
  const paint = (path) => painter.paint(Object({ path })).catch(String);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  expect(await paint('224')).toBe(224);
  const ended = vi.fn();
  void paint('never').then(ended);
  await vi.advanceTimersByTimeAsync(19_999);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect(ended).toHaveBeenCalledWith(expect.stringContaining('time limit of 20 s'));
  expect(await paint('352')).toContain('over 256 MB');
});
