import { ToolError } from '@plugdeck/core';
import type { Place } from '../model.ts';
import { cityCalled, cityRarelyCalled } from './city-names.ts';
import { regionsNamed } from './regions.ts';
import { languageOfCountry, languageOfLetters, languageOfScript } from './spelling.ts';

/** A name, and the regions that it must lie in. */
export interface Query {
  name: string;
  within: string[];
  /** The GeoNames id of the place, if the name is known to mean just that one. */
  id?: number;
}

/** One request to the geocoder, and the reading of the user's words that it serves. */
export interface Search extends Query {
  send: string;
  language: string;
}

const DEGREES = String.raw`([+-]?(?:\d+(?:\.\d*)?|\.\d+)) ?°? ?`;
const COORDINATES = new RegExp(
  `^[([]? ?${DEGREES}([NS])?(?: ?[,;] ?| )${DEGREES}([EW])? ?[)\\]]?$`,
  'i',
);

/** Full-width forms, odd spaces and invisible characters made plain. */
export const tidy = (city: string) =>
  city
    .normalize('NFKC')
    .replace(/−/g, '-')
    .replace(/、/g, ',')
    .replace(/[\s\p{Cc}\u200b]+/gu, ' ')
    .trim();

/** The place that `latitude,longitude` stands for, if the text has that form. */
export function readCoordinates(text: string): Place | undefined {
  const [, north, ns = '', east, ew = ''] = COORDINATES.exec(text) ?? [];
  // Postcodes: "114 55" is in Stockholm.
  if (!north || !east || /^\d+ \d+$/.test(text)) return undefined;
  // MET Norway refuses more than four decimals, which are 11 m.
  const signed = (degrees: string, negative: boolean) =>
    Number((negative ? -Math.abs(Number(degrees)) : Number(degrees)).toFixed(4)) + 0;
  const [latitude, longitude] = [signed(north, /s/i.test(ns)), signed(east, /w/i.test(ew))];
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 180) {
    throw new ToolError(
      `"${text}" is not on Earth. Give latitude (-90 to 90) first, then longitude (-180 to 180).`,
    );
  }
  return { name: `${latitude},${longitude}`, latitude, longitude };
}

// Chinese addresses run from large to small, without separators.
const CHINESE_REGION =
  /^(中国|北京|上海|天津|重庆|[河湖][北南]|山[东西]|广[东西]|江[苏西]|辽宁|吉林|黑龙江|浙江|安徽|福建|海南|四川|贵州|云南|陕西|甘肃|青海|台湾|内蒙古|西藏|宁夏|新疆)(?:省|市|\p{sc=Han}{0,3}自治区)? ?((?![省市])\p{sc=Han}{2,})$/u;

function readQuery(text: string): Query {
  const [name = '', ...within] = text
    .split(',')
    .map((part) => part.trim())
    .filter(Boolean);
  const [, region, rest] = CHINESE_REGION.exec(name) ?? [];
  if (!region || !rest || regionsNamed(rest).length > 0) {
    // Chinese names have no spaces, so one separates as a comma does.
    const [first = '', ...after] = languageOfScript(name) === 'zh' ? name.split(' ') : [name];
    return { name: first, within: [...after, ...within] };
  }
  const inner = readQuery(rest);
  return { name: inner.name, within: [...inner.within, region, ...within] };
}

/** Reads `Reno NV` as `Reno, NV`: known regions at the end, or else the last word. */
function splitRegions({ name, within }: Query, guess: boolean): Query | undefined {
  const words = name.split(' ');
  for (let at = Math.max(1, words.length - 5); at < words.length; at++) {
    const tail = words.slice(at).join(' ');
    if (regionsNamed(tail).length === 0 && !(guess && at === words.length - 1)) continue;
    const split = { name: words.slice(0, at).join(' '), within: [tail, ...within] };
    const isCountry = regionsNamed(tail).every(({ state }) => !state);
    return (isCountry && splitRegions(split, false)) || split;
  }
  return undefined;
}

/** The searches for a name that a large city has in some language, if the query has one. */
function searchesForCity(query: Query): Search[] | undefined {
  const { name, within } = query;
  const named = within.flatMap(regionsNamed);
  // "México" is a country before it is a city.
  const city =
    regionsNamed(name).length === 0 &&
    (cityCalled(name) ?? (within.length > 0 && cityRarelyCalled(name)));
  // "Roma, Texas" is another place.
  if (!city || (named.length > 0 && !named.some(({ country }) => country === city.country)))
    return undefined;
  const language = languageOfScript(name);
  const asTyped = { ...query, send: name, language };
  const asFiled = { ...asTyped, send: city.name, id: city.id };
  // A place that is really called so may be the larger, or worth a mention.
  if (within.length === 0) return [asTyped, asFiled];
  // "Milano, Lombardia" names its region locally too.
  const local = language === 'en' ? languageOfCountry(city.country) : language;
  return [asFiled, { ...asTyped, language: local }];
}

/** What to ask the geocoder, in order, until one search finds a clear answer. */
export function* searchesFor(text: string): Generator<Search> {
  const query = readQuery(text);
  const split = splitRegions(query, true);
  const known = searchesForCity(query) ?? searchesForCity(splitRegions(query, false) ?? query);
  if (known) return yield* known;

  const { name, within } = query;
  const language = languageOfScript(name);
  yield { ...query, send: name, language };

  const countries = new Set(within.flatMap(regionsNamed).map(({ country }) => country));
  const [country] = countries.size === 1 && language === 'en' ? countries : [];
  const local = country ? languageOfCountry(country) : languageOfLetters(name);
  const regions = regionsNamed(split?.within[0] ?? '');
  if (split && (regions.length > 0 || !local)) {
    // The states that we know, we know by their English names.
    const suggested = regions.some(({ state }) => state)
      ? undefined
      : languageOfLetters(split.name);
    yield { ...split, send: split.name, language: suggested ?? language };
  } else if (language === 'zh') {
    // Two characters match only exactly, and the capital is filed as 北京市.
    const send = /..[市县区]$/.test(name) ? name.slice(0, -1) : `${name}市`;
    yield { ...query, send, language };
  } else if (local && local !== language) {
    yield { ...query, send: name, language: local };
  } else if (within[0]) {
    // A small place can lie beyond the first 100 hits; newer servers filter before they cut.
    yield { ...query, send: `${name}, ${within[0]}`, language };
  }
}
