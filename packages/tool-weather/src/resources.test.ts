import { expect, test, vi } from 'vitest';
import { edited, openWeather } from '../test/deck.ts';
import { Watcher } from './watcher.ts';

const read = async ({ client }, uri) =>
  JSON.parse((await client.readResource({ uri })).contents[0].text);

test('favourites are listed and completed without a request, and every listed URI reads', async () => {
  const deck = await openWeather({ config: { cities: ['北京', 'São Paulo', 'Paris, Texas'] } });
  const { resources } = await deck.client.listResources();
  const { completion } = await deck.client.complete({
    ref: { type: 'ref/resource', uri: 'weather://cities/{city}/current' },
    argument: { name: 'city', value: 'sao' },
  });
  expect([resources.length, completion.values, deck.services.requests]).toEqual([
    10,
    ['São Paulo'],
    [],
  ]);
  for (const { uri } of resources)
    expect(await read(deck, uri)).toHaveProperty(uri.endsWith('supported') ? 'cities' : 'source');
});

test('any other city works, and its detail takes one weather request', async () => {
  const deck = await openWeather();
  const { place, current, daily, hourly } = await read(deck, 'weather://cities/Reno%20NV/detail');
  expect([place.name, current.condition, daily.length, hourly.length]).toEqual([
    'Reno, Nevada, United States',
    'Partly cloudy',
    7,
    24,
  ]);
  expect(deck.services.requests).toHaveLength(3);
  expect((await read(deck, 'weather://cities/1%2C2/history')).records).toHaveLength(30);
  await expect(read(deck, 'weather://cities/Pariss/current')).rejects.toThrow('No place matches');
});

test('subscribers hear of a change, and two spellings of a place are polled as one', async () => {
  const deck = await openWeather({ era: 'legacy', config: { pollSeconds: 1, cacheSeconds: 0 } });
  const heard = [];
  deck.client.setNotificationHandler(
    'notifications/resources/updated',
    ({ params }) => void heard.push(params.uri),
  );
  const uris = ['weather://cities/Oslo/current', 'weather://cities/Oslo%2C%20Norway/current'];
  for (const uri of uris) await read(deck, uri);
  const before = deck.services.asked('forecast').length;
  for (const uri of uris) await deck.client.subscribeResource({ uri });
  await expect.poll(() => deck.services.asked('forecast').length).toBeGreaterThan(before + 1);
  expect(heard).toEqual([]);
  deck.overrides.forecast = edited(({ current }) => (current.weather_code = 95));
  await expect.poll(() => new Set(heard)).toEqual(new Set(uris));
  expect(deck.services.asked('forecast').at(-1).url.searchParams.get('latitude')).toBe('59.9127');
});

test('polling ends with the last subscriber', async () => {
  vi.useFakeTimers();
  const current = vi.fn(() => new Promise(() => {}));
  const watcher = new Watcher(async () => ({ current }), 60, console);
  const stops = ['a', 'b'].map((city) => watcher.watch(city, () => {}));
  stops[0]();
  await vi.advanceTimersByTimeAsync(60_000);
  stops[1]();
  expect([current.mock.calls.map(([city]) => city), vi.getTimerCount()]).toEqual([
    ['a', 'b', 'b'],
    0,
  ]);
  vi.useRealTimers();
});

test.each([
  [
    'weather-analysis',
    { city: 'Oslo', focus: 'cycling' },
    /24 hours[^]*Focus on: cycling[^]*\|2026-06-11T11:00\+02:00\|/,
  ],
  ['weather-analysis', { city: 'Oslo', period: 'weekly' }, /7 days[^]*\|2026-06-16\|Tue\|/],
  [
    'weather-analysis',
    { city: 'Oslo', period: 'monthly' },
    /2026-05-11 to 2026-06-09[^]*\|2026-06-25\|/,
  ],
  [
    'city-comparison',
    { city1: 'Oslo', city2: 'Tokyo', aspect: 'travel' },
    /pack[^]*Oslo, Norway[^]*°C[^]*Tokyo, Japan[^]*°C/,
  ],
])('the prompt %s with %j holds fetched data', async (name, args, pattern) => {
  const { messages } = await (await openWeather()).client.getPrompt({ name, arguments: args });
  expect(messages[0].content.text).toMatch(pattern);
});
