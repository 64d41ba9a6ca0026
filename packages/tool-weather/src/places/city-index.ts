// Runs in the build only.
import { MOSTLY_THE_CITY } from './shared-names.ts';
import { accentedKey, nameKey } from './spelling.ts';

const METROPOLIS = 1_000_000;
const CITY = 50_000;
/** A town of this size shares its name with no city: Monterey is not Monterrey. */
const LARGE_TOWN = 15_000;
const TOWN = 1000;
const ACCENT = /[\u0300-\u036f]/;
/** Airport codes, and machine transliterations such as "rondon". */
const NOT_A_NAME = /^(?:[A-Z]{3}$|[a-z]|[ -~]{1,2}$)/;

/**
 * From a GeoNames dump, the other names of cities and capitals. A line is `id|country|name`, then
 * each name's key between tabs. A name that several cities have goes to the largest. A
 * `?` leads a name that is a town's own, and the city's only when a region is given.
 */
export function indexCityNames(dump: string): string {
  const places = dump.split('\n').flatMap((line) => {
    const [id, name = '', , others = '', , , , kind, country, , , , , , people] = line.split('\t');
    const population = Number(people);
    const isCity = population >= CITY || kind === 'PPLC';
    if (!isCity && !(population >= TOWN)) return [];
    return { id, name, key: nameKey(name), others, country, population, isCity };
  });
  const cities = places.filter(({ isCity }) => isCity).sort((a, b) => b.population - a.population);
  const towns = new Set(places.map(({ key }) => key));
  const large = places.filter(({ isCity, population }) => isCity || population >= LARGE_TOWN);
  const taken = new Set(['', ...large.map(({ key }) => key)]);
  const townNames = new Set(large.filter(({ isCity }) => !isCity).map(({ key }) => key));
  for (const { key } of cities) townNames.delete(key);
  const spellings = new Set(
    places
      .filter(({ key }) => townNames.has(key))
      .flatMap(({ name, others }) => [name, ...others.split(',')].map(accentedKey)),
  );
  // Pékin is Beijing, since no Pekin is ever written so.
  const differsByAccent = (name: string) =>
    ACCENT.test(name.normalize('NFD')) &&
    townNames.has(nameKey(name)) &&
    !spellings.has(accentedKey(name));
  const lines = cities.map(({ id, name, key, others, country, population }) => {
    // The dump does not tell spellings from old names and nicknames, but the initial mostly does.
    // Rome may share the name of a town called Roma, but Casablanca not that of White House.
    const isFree = (other: string) =>
      !taken.has(other) && (!towns.has(other) || other[0] === key[0]);
    const names = others.split(',').filter((other) => !NOT_A_NAME.test(other));
    const keyOf = (other: string) =>
      population >= METROPOLIS && differsByAccent(other) ? accentedKey(other) : nameKey(other);
    const keys = [...new Set(names.map(keyOf))].filter(isFree);
    for (const other of keys) taken.add(other);
    const marked = keys.map((other) =>
      towns.has(other) && !MOSTLY_THE_CITY.has(other) ? `?${other}` : other,
    );
    return keys.length > 0 ? `\n${id}|${country}|${name}\t${marked.join('\t')}\t` : '';
  });
  return lines.join('');
}
