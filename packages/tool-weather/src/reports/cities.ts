import { escapeMarkdown } from '@plugdeck/core';
import { type Current, groupBy } from '../model.ts';
import type { Located, Style } from '../weather.ts';
import { currentReadings } from './current.ts';
import { remarks, table } from './frame.ts';

/** How one city of several turned out. */
export type Outcome = { city: string } & ({ located: Located<Current> } | { error: string });

const MAX_NOTE_CHARS = 4000;

/** Says each thing once, with the cities that it is about, and within a bound. */
function merge(said: { city: string; text: string }[]) {
  let room = MAX_NOTE_CHARS;
  const lines = groupBy(said, ({ text }) => text).map(
    ([text, group]) =>
      `${[...new Set(group.map(({ city }) => city.slice(0, 40)))].join('; ')}: ${text}`,
  );
  const kept = lines.filter((line) => (room -= line.length) >= 0);
  if (kept.length === lines.length) return kept;
  return [
    ...kept,
    `${lines.length - kept.length} more like these; get_current_weather gives them city by city.`,
  ];
}

/** The weather now in several cities, as one table. */
export function citiesReport(outcomes: Outcome[], style: Style) {
  const answered = outcomes.filter((outcome) => 'located' in outcome);
  const failed = outcomes.filter((outcome) => 'error' in outcome);
  const { temperature, wind } = style.units.names;
  const cities = answered.map(({ located: { place, data } }) => ({
    place: place.name,
    local_time: data.zone.now(),
    ...currentReadings(data, style),
  }));
  const errors = merge(failed.map(({ city, error }) => ({ city, text: error })));
  const notes = merge(
    answered.flatMap(({ city, located }) => remarks(located).map((text) => ({ city, text }))),
  );
  const source = [...new Set(answered.map(({ located }) => located.data.source))].join('. ');
  const rows = table(
    cities.map((row) => ({ ...row, place: escapeMarkdown(row.place) })),
    [
      ['place', 'Place'],
      ['local_time', 'Local time'],
      ['condition', 'Condition'],
      ['temperature', temperature],
      ['feels_like', `Feels like ${temperature}`],
      ['humidity_percent', 'Humidity %'],
      ['wind_speed', `Wind ${wind}`],
      ['wind_from', 'From'],
      ['wind_gusts', `Gusts ${wind}`],
      ['cloud_cover_percent', 'Cloud %'],
      ['pressure_hpa', 'hPa'],
    ],
  );
  const count =
    failed.length > 0 ? [`${failed.length} of ${outcomes.length} cities have no answer.`] : [];
  return {
    text: [rows, ...[...count, ...errors, ...notes].map(escapeMarkdown), `${source}.`].join('\n\n'),
    data: { cities, units: { temperature, wind }, failed: failed.length, errors, notes, source },
  };
}
