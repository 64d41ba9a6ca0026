import { type Call, type Deck, type ResourceDefinition, ToolError } from '@plugdeck/core';
import type { Settings } from './config.ts';
import { completeFrom } from './places/favourites.ts';
import { currentReport } from './reports/current.ts';
import { detailReport } from './reports/detail.ts';
import type { Report } from './reports/frame.ts';
import { historyReport } from './reports/history.ts';
import { place } from './tools/arguments.ts';
import { Watcher } from './watcher.ts';
import type { OpenWeather, Weather } from './weather.ts';

const mimeType = 'application/json';
const uriOf = (city: string, view: string) =>
  `weather://cities/${encodeURIComponent(city)}/${view}`;

function cityOf(variables: Record<string, string>) {
  const { data } = place.safeParse(variables.city);
  if (!data) throw new ToolError('The city in the URI must have 1 to 200 characters.');
  return data;
}

/** The `weather://cities/…` resources. */
export function addResources(deck: Deck, open: OpenWeather, { cities, pollSeconds }: Settings) {
  const watcher = new Watcher(open, pollSeconds, deck.log);
  deck.onClose(() => watcher.close());

  function addView(
    view: string,
    description: string,
    report: (weather: Weather, city: string, call: Call) => Promise<Report>,
    watch?: ResourceDefinition['watch'],
  ) {
    deck.addResource({
      name: `weather-${view}`,
      uriTemplate: `weather://cities/{city}/${view}`,
      description,
      mimeType,
      list: () =>
        cities.map((city) => ({
          uri: uriOf(city, view),
          name: `${city}: ${view} weather`,
          mimeType,
        })),
      complete: { city: completeFrom(cities) },
      load: async (variables, call) => (await report(await open(), cityOf(variables), call)).data,
      watch,
    });
  }

  deck.addResource({
    name: 'weather-cities',
    uri: 'weather://cities/supported',
    description: 'The favourite cities. Any other place works too.',
    mimeType,
    load: () => ({
      cities: cities.map((name) => ({ name, uri: uriOf(name, 'current') })),
      note: 'Any other place works too: percent-encode its name, or latitude,longitude.',
    }),
  });
  addView(
    'current',
    'The weather now. Subscribe to hear when it changes.',
    async (weather, city, call) =>
      currentReport(await weather.current(city, call), weather.style(city)),
    (_uri, changed, variables) => watcher.watch(cityOf(variables), changed),
  );
  addView('detail', 'The weather now, the next 24 hours and 7 days.', (weather, city, call) =>
    detailReport(weather, city, call, 7, 24),
  );
  addView('history', 'The last 30 days, with totals and extremes.', async (weather, city, call) =>
    historyReport(await weather.history(city, call), weather.style(city)),
  );
}
