import { readFileSync } from 'node:fs';
import { CITY_NAMES } from '../assets.ts';
import { accentedKey, nameKey } from './spelling.ts';

/** A large city, as GeoNames and so the geocoder file it. */
export interface City {
  id: number;
  name: string;
  country: string;
}

let loaded: Buffer | undefined;

/** The city whose line holds `text`, in the index that city-index.ts writes. */
function cityWith(text: string): City | undefined {
  const index = (loaded ??= readFileSync(CITY_NAMES));
  const at = index.indexOf(text);
  if (at < 0) return undefined;
  const line = index.toString('utf8', index.lastIndexOf('\n', at) + 1, index.indexOf('\t', at));
  const [id, country = '', name = ''] = line.split(/[|\t]/);
  return { id: Number(id), name, country };
}

/**
 * The large city that some language calls `typed`. The geocoder searches one language at a time, and
 * nothing in the spelling of "Londres" or 東京 says which.
 */
export const cityCalled = (typed: string) =>
  cityWith(`\t${nameKey(typed)}\t`) ?? cityWith(`\t${accentedKey(typed)}\t`);

/** The large city that has `typed`, a town's own name, as a rare spelling: Tirana for Tirano. */
export const cityRarelyCalled = (typed: string) => cityWith(`\t?${nameKey(typed)}\t`);

/** A large city's main name, which the geocoder matches but may not show: Sevilla for Seville. */
export const mainNameOf = (id: number) => cityWith(`\n${id}|`)?.name;
