import type { Entry } from './entries.ts';

// Where a word may stand, from the most telling place to the least.
const PLACES: ((entry: Entry) => (string | undefined)[])[] = [
  ({ name }) => [name],
  ({ name, title, keywords }) => [name, title, keywords],
  ({ name, title, keywords, description, plugin, schema }) => [
    name,
    title,
    keywords,
    description,
    plugin,
    ...Object.keys(schema.properties ?? {}),
  ],
];

/** The entries that hold every word of the query, best first. "Tables" also finds "table". */
export function search(entries: Entry[], query: string): Entry[] {
  if (!query) return entries;
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(/(?<=\w{3})s$/, ''));
  const holders = PLACES.flatMap((textsOf) =>
    entries.filter((entry) => {
      const text = textsOf(entry).join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    }),
  );
  return [...new Set([...entries.filter(({ name }) => name === query), ...holders])];
}
