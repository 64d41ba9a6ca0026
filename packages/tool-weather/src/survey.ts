import { setMaxListeners } from 'node:events';
import { type Call, isToolError } from '@plugdeck/core';
import { OutboundError } from '@plugdeck/core/outbound';
import type { Asker } from './asker.ts';
import type { Found } from './places/finder.ts';
import type { Outcome } from './reports/cities.ts';
import type { Weather } from './weather.ts';

const SEARCHES_AT_ONCE = 4;

/**
 * The weather now in many cities, each with its own outcome. All are located first, so that their
 * coordinates travel in one request.
 */
export async function survey(weather: Weather, cities: string[], call: Call): Promise<Outcome[]> {
  const explain = (error: unknown) => {
    call.signal.throwIfAborted();
    if (!isToolError(error)) throw error;
    return error.message;
  };
  const steps = cities.length + 1;
  const places: (Found | string)[] = [];
  const pending = cities.entries();
  let done = 0;
  let outage: OutboundError | undefined;
  // Fifty searches may take their time, but silence counts against the time limit.
  let heardAt = performance.now();

  const locate = async (city: string) => {
    // Once the search is down, fifty more timeouts would tell nothing new.
    if (outage) return weather.places.peek(city) ?? outage.message;
    return weather.places.find(city, call);
  };
  const work = async () => {
    for (const [index, city] of pending) {
      places[index] = await locate(city).catch((error: unknown) => {
        if (error instanceof OutboundError) outage = error;
        return explain(error);
      });
      if (!outage) heardAt = performance.now();
      call.progress(++done, steps, `Looked up ${city}`);
    }
  };
  await Promise.all(Array.from({ length: SEARCHES_AT_ONCE }, work));

  const fetchAll = (asker: Asker) => {
    setMaxListeners(steps, asker.signal);
    const fetchOne = async (city: string, index: number): Promise<Outcome> => {
      const found = places[index] ?? '';
      if (typeof found === 'string') return { city, error: found };
      return weather.sources.current(found.place, asker).then(
        (data) => ({ city, located: { ...found, data } }),
        (error: unknown) => ({ city, error: explain(error) }),
      );
    };
    return Promise.all(cities.map(fetchOne));
  };
  const outcomes = await weather.inTime(call, fetchAll, performance.now() - heardAt);
  call.progress(steps, steps, 'Fetched the weather');
  return outcomes;
}
