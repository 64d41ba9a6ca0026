import { readFileSync } from 'node:fs';
import { CITY_NAMES } from '../assets.js';
import { accentedKey, nameKey } from './spelling.js';

/** A large city, as GeoNames and so the geocoder file it. */
export interface City {
  id: number;
  name: string;
  country: string;
}

let index: Buffer | undefined;

/**
 * The large city that some language calls `typed`. The geocoder searches one language at a time, and
 * nothing in the spelling of "Londres" or 東京 says which. city-index.ts writes the index.
 */
export function cityCalled(typed: string): City | undefined {
  index ??= readFileSync(CITY_NAMES);
  let at = index.indexOf(`\t${nameKey(typed)}\t`);
  if (at < 0) at = index.indexOf(`\t${accentedKey(typed)}\t`);
  if (at < 0) return undefined;
  const line = index.toString('utf8', index.lastIndexOf('\n', at) + 1, at);
  const [id, country = '', name = ''] = line.split(/[|\t]/);
  return { id: Number(id), name, country };
}
