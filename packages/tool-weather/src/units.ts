import type { Reading } from './model.ts';

/** Rounds, and never gives -0. */
export function round(value: Reading, digits = 0): Reading {
  return value === null ? null : Math.round(value * 10 ** digits) / 10 ** digits + 0;
}

const scale =
  (digits: number, factor = 1, shift = 0) =>
  (value: Reading) =>
    round(value === null ? null : value * factor + shift, digits);

/** Data is fetched in metric units and converted here, so one cached copy serves both. */
export const UNITS = {
  celsius: {
    names: { temperature: '°C', wind: 'km/h', precipitation: 'mm' },
    temperature: scale(1),
    wind: scale(1),
    precipitation: scale(1),
  },
  fahrenheit: {
    names: { temperature: '°F', wind: 'mph', precipitation: 'in' },
    temperature: scale(1, 1.8, 32),
    wind: scale(1, 1 / 1.609344),
    // With two digits, 0.1 mm of rain would read as none.
    precipitation: scale(3, 1 / 25.4),
  },
};

/** The name of a system of units. */
export type Unit = keyof typeof UNITS;

/** A system of units: its names, and its conversions from metric. */
export type Units = (typeof UNITS)[Unit];

const POINTS = 'N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW'.split(' ');

/** The compass point of a bearing. */
export const compass = (degrees: Reading) =>
  degrees === null ? null : (POINTS[Math.round(degrees / 22.5) % 16] ?? null);
