import type { Current } from '../model.ts';
import { compass, round } from '../units.ts';
import type { Located, Style } from '../weather.ts';
import { frame, show } from './frame.ts';

/** The readings of the weather now, in the user's units and language. */
export const currentReadings = (now: Current, { units, language }: Style) => ({
  condition: now.condition?.[language] ?? null,
  temperature: units.temperature(now.temperature),
  feels_like: units.temperature(now.feelsLike),
  humidity_percent: round(now.humidity),
  wind_speed: units.wind(now.windSpeed),
  wind_from: compass(now.windFrom),
  wind_gusts: units.wind(now.windGusts),
  cloud_cover_percent: round(now.cloudCover),
  pressure_hpa: round(now.pressure),
});

/** The weather now, without its frame. */
export function currentBody(data: Current, style: Style) {
  const now = currentReadings(data, style);
  const { temperature, wind } = style.units.names;
  const text = [
    `${now.condition ?? 'Condition n/a'}, ${show(now.temperature, temperature)} (feels like ${show(now.feels_like, temperature)}), as of ${data.time.slice(11, 16)}.`,
    `Wind ${show(now.wind_speed, wind)} from ${show(now.wind_from)}, gusts ${show(now.wind_gusts, wind)}.`,
    `Humidity ${show(now.humidity_percent, '%')}, cloud cover ${show(now.cloud_cover_percent, '%')}, pressure ${show(now.pressure_hpa, 'hPa')}.`,
  ].join('\n');
  return { text, data: { current: { as_of: data.time, ...now }, units: { temperature, wind } } };
}

/** The weather now. */
export const currentReport = (located: Located<Current>, style: Style) =>
  frame(located, currentBody(located.data, style));
