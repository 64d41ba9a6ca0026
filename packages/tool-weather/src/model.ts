import type { Condition } from './conditions.ts';
import type { Zone } from './zone.ts';

/** °C, km/h, mm, % or hPa. `null` is missing, and never counts as 0. */
export type Reading = number | null;

/** Somewhere on Earth, as the user is told of it. */
export interface Place {
  /** Such as `Paris, Texas, United States`. It works as a query. */
  name: string;
  latitude: number;
  longitude: number;
  country_code?: string;
  timezone?: string;
}

/** Where data came from, and what its reader should know. */
export interface Sourced {
  zone: Zone;
  source: string;
  notes: string[];
}

/** The weather at one instant. */
export interface Moment {
  /** Unix time in ms. */
  at: number;
  /** Local, with its offset. */
  time: string;
  condition: Condition | null;
  temperature: Reading;
  humidity: Reading;
  windSpeed: Reading;
  windGusts: Reading;
}

/** The weather now. */
export interface Current extends Moment, Sourced {
  feelsLike: Reading;
  /** Degrees that the wind blows from. */
  windFrom: Reading;
  pressure: Reading;
  cloudCover: Reading;
}

/** One step of a forecast. Precipitation covers the time since the step before. */
export interface Hour extends Moment {
  precipitation: Reading;
  precipitationChance: Reading;
}

/** One local day, past or future. */
export interface Day {
  date: string;
  condition: Condition | null;
  high: Reading;
  low: Reading;
  precipitation: Reading;
  windMax: Reading;
}

/** One day of a forecast. */
export interface ForecastDay extends Day {
  precipitationChance: Reading;
  uvIndex: Reading;
  /** Such as `07:02–17:19` or `polar night`. */
  daylight: string | null;
}

/** One day of the archive. */
export interface PastDay extends Day {
  mean: Reading;
  gustMax: Reading;
}

/** Every day and step that a provider forecasts. */
export interface Forecast extends Sourced {
  days: ForecastDay[];
  hours: Hour[];
}

/** The air now, by the provider's variable names. */
export interface Air extends Sourced {
  time: string;
  readings: Record<string, Reading>;
}

/** The readings that are not missing. */
export const known = (readings: Reading[]) => readings.filter((value) => value !== null);

/** The highest known reading. */
export const highest = (readings: Reading[]) => extreme(Math.max, known(readings));

/** The lowest known reading. */
export const lowest = (readings: Reading[]) => extreme(Math.min, known(readings));

// The longest list, every day since 1940, is well within the limit on arguments.
const extreme = (pick: typeof Math.max, values: number[]): Reading =>
  values.length > 0 ? pick(...values) : null;

/** The sum, which is missing when a part is. */
export const total = (readings: Reading[]): Reading =>
  readings.reduce<Reading>(
    (sum, value) => (sum === null || value === null ? null : sum + value),
    readings.length > 0 ? 0 : null,
  );

/** The mean of the known readings. */
export function mean(readings: Reading[]): Reading {
  const values = known(readings);
  const sum = total(values);
  return sum === null ? null : sum / values.length;
}

/** Items under their keys, in the order that they came. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups];
}
