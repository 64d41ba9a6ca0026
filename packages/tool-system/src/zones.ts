import { ToolError, didYouMean } from '@plugdeck/core';
import { ABBREVIATIONS, AMBIGUOUS } from './abbreviations.ts';

/** A time zone. Instants are milliseconds since 1970, and offsets are milliseconds east of UTC. */
export interface Zone {
  name: string;
  offsetAt(instant: number): number;
  /** Set when the caller wrote an abbreviation, such as EST, that holds for part of the year. */
  claim?: { abbreviation: string; offset: number };
}

const HOUR = 3_600_000;
const AREAS = ['Africa', 'America', 'Asia', 'Atlantic', 'Australia', 'Europe', 'Indian', 'Pacific'];
// Zones whose city is far less known than a namesake elsewhere, or that has an equal.
const NAMESAKES = /^(?:cordoba|san_juan|san_luis|victoria|kentucky|georgia|stanley|st_johns)$/i;

/** `+05:30`, with seconds only where a historical offset has them. */
export function formatOffset(offset: number): string {
  const size = Math.abs(offset);
  const hours = String(Math.floor(size / HOUR)).padStart(2, '0');
  const rest = new Date(size).toISOString().slice(14, 19).replace(/:00$/, '');
  return `${offset < 0 ? '-' : '+'}${hours}:${rest}`;
}

/** Reads `Z`, `UTC`, `+8`, `-0330` or `GMT+05:30`. */
export function parseOffset(text: string): number | undefined {
  if (/^(?:Z|UTC?|GMT)$/i.test(text)) return 0;
  const match = /^(?:UTC|GMT)? ?([+−-])(\d\d?)(?::?([0-5]\d)(?::([0-5]\d))?)?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, hours, minutes = 0, seconds = 0] = match;
  const size = Number(hours) * HOUR + Number(minutes) * 60_000 + Number(seconds) * 1000;
  if (size > 18 * HOUR) return undefined;
  return sign === '+' ? size : -size;
}

/** A zone whose clocks never change. */
export const fixedZone = (offset: number): Zone => ({
  name: offset === 0 ? 'UTC' : `UTC${formatOffset(offset)}`,
  offsetAt: () => offset,
});

// A formatter is slow to build. Only IANA names get in, which bounds this at about 600.
const known = new Map<string, Zone>();

function ianaZone(name: string): Zone | undefined {
  const key = name.toLowerCase();
  if (known.has(key)) return known.get(key);
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  } catch {
    return undefined;
  }
  // ICU answers with old spellings, such as Asia/Calcutta, so it only lends its letter case.
  const canonical = format.resolvedOptions().timeZone;
  const capitalised = name.replace(/(?<![a-z])[a-z]/gi, (letter) => letter.toUpperCase());
  const zone: Zone = {
    name: canonical.toLowerCase() === key ? canonical : capitalised,
    offsetAt(instant) {
      const text = format.format(instant);
      const offset = parseOffset(text.slice(text.indexOf('GMT')));
      if (offset === undefined) throw new Error(`Intl gave no offset in "${text}".`);
      return offset;
    },
  };
  known.set(key, zone);
  return zone;
}

function cityZone(city: string): Zone | undefined {
  if (NAMESAKES.test(city)) return undefined;
  for (const area of AREAS) {
    const zone = ianaZone(`${area}/${city}`);
    // Australia/North and its like are regions, not cities.
    if (zone && !/^(?:north|south|west|central|act)$/i.test(city)) return zone;
  }
  return undefined;
}

function abbreviatedZone(abbreviation: string): Zone | undefined {
  const places = AMBIGUOUS[abbreviation];
  if (places) {
    throw new ToolError(`${abbreviation} names several zones. Pass one of: ${places.join(', ')}.`);
  }
  const [name, hours] = ABBREVIATIONS[abbreviation] ?? [];
  const zone = name === undefined ? undefined : ianaZone(name);
  if (!zone || hours === undefined) return zone;
  return { ...zone, claim: { abbreviation, offset: hours * HOUR } };
}

/** The zone for an IANA name, the city in one, an offset or an abbreviation with one meaning. */
export function findZone(input: string): Zone {
  const text = input.trim();
  const offset = parseOffset(text);
  if (offset !== undefined) return fixedZone(offset);
  const name = text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/\s*\/\s*/g, '/')
    .replace(/\s+/g, '_');
  const zone =
    abbreviatedZone(name.toUpperCase()) ??
    (name.length > 3 ? (cityZone(name) ?? ianaZone(name)) : undefined);
  if (zone) return zone;
  throw new ToolError(
    `Unknown time zone "${text}".${didYouMean(name, Intl.supportedValuesOf('timeZone'))} ` +
      'Pass an IANA name such as Asia/Shanghai, or an offset such as UTC+8.',
  );
}

/** The zone of this process's clock. */
export function serverZone(): Zone {
  // With a POSIX rule in TZ, Intl has no name for the zone, but Date still knows its offsets.
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  const zone = timeZone ? ianaZone(timeZone) : undefined;
  return zone ?? { name: 'local', offsetAt: (at) => new Date(at).getTimezoneOffset() * -60_000 };
}

/** Refuses "EST" in July: some mean New York's clocks by it, and some mean UTC-5. */
export function checkClaim(zone: Zone, instant: number): void {
  const offset = zone.offsetAt(instant);
  if (!zone.claim || zone.claim.offset === offset) return;
  const fixed = fixedZone(zone.claim.offset).name;
  throw new ToolError(
    `${zone.claim.abbreviation} is ${fixed}, but at that time ${zone.name} is on ` +
      `${fixedZone(offset).name}. Pass ${zone.name} for the clocks there, or ${fixed}.`,
  );
}
