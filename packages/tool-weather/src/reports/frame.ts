import { escapeMarkdown, markdownTable, structured } from '@plugdeck/core';
import type { Sourced } from '../model.ts';
import type { Located } from '../weather.ts';

/** One answer, as Markdown and as data. Each is complete. */
export interface Report<Data = object> {
  text: string;
  data: Data;
}

/** A report as a tool's result. */
export const asResult = ({ text, data }: Report) => structured(text, data);

/** A value with its unit, or the word for its absence. */
export const show = (value: string | number | null, unit = '') =>
  value === null ? 'n/a' : `${value}${unit === '' || unit === '%' ? '' : ' '}${unit}`;

/** A table of some fields of `rows`, under the given headings. */
export function table<Key extends string>(
  rows: Partial<Record<NoInfer<Key>, string | number | null>>[],
  columns: (readonly [key: Key, heading: string])[],
) {
  return markdownTable(
    columns.map(([, heading]) => heading),
    rows.map((row) => columns.map(([key]) => show(row[key] ?? null))),
  );
}

/** What is said of a place besides its weather: its namesakes, and any caveats. */
export function remarks({ namesakes, notes, data }: Located<Sourced>, more: string[] = []) {
  const others = namesakes.map((name) => `"${name}"`).join('; ');
  return [
    ...(others ? [`Other places of this name: ${others}.`] : []),
    ...notes,
    ...data.notes,
    ...more,
  ];
}

/** Adds what every answer has: the place, its local time, the notes and the credit. */
export function frame<Data extends object>(
  located: Located<Sourced>,
  body: Report<Data>,
  more: string[] = [],
) {
  const { name, latitude, longitude } = located.place;
  const { zone, source } = located.data;
  const notes = remarks(located, more);
  const heading = `**${escapeMarkdown(name)}** (${latitude}, ${longitude}), local time ${zone.now()} (${zone.name})`;
  return {
    text: [heading, body.text, ...notes.map(escapeMarkdown), `${source}.`].join('\n\n'),
    data: {
      place: { name, latitude, longitude, timezone: zone.name },
      local_time: zone.now(),
      ...body.data,
      ...(notes.length > 0 && { notes }),
      source,
    },
  };
}
