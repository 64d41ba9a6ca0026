import { fold } from './spelling.js';

/** Completes a city from the favourites, whatever its case or accents. */
export const completeFrom = (cities: string[]) => (typed: string) =>
  cities.filter((city) => fold(city).includes(fold(typed)));
