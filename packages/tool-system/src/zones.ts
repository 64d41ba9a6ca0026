import { ToolError, didYouMean } from '@plugdeck/core';
import { ABBREVIATIONS, AMBIGUOUS } from './abbreviations.ts';

/** A time zone. Offsets are milliseconds east of UTC. */
export interface Zone {
  name: string;
  /** What Temporal calls it. */
  id: string;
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
export function fixedZone(offset: number): Zone {
  const id = formatOffset(offset);
  if (offset % 60_000 !== 0) {
    throw new ToolError(`The offset ${id} has seconds. Name the zone that it is from instead.`);
  }
  return { name: offset === 0 ? 'UTC' : `UTC${id}`, id };
}

function ianaZone(name: string): Zone | undefined {
  try {
    const id = new Temporal.ZonedDateTime(0n, name).timeZoneId;
    // Temporal also takes offsets, and ones larger than any clock has.
    return /^[+-]/.test(id) ? undefined : { name: id, id };
  } catch {
    return undefined;
  }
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
  // With a POSIX rule in TZ, Intl has no name for the zone, but Date still knows its offset.
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return ianaZone(timeZone ?? '') ?? fixedZone(new Date().getTimezoneOffset() * -60_000);
}

/** Refuses "EST" in July: some mean New York's clocks by it, and some mean UTC-5. */
export function checkClaim(zone: Zone, at: Temporal.ZonedDateTime): void {
  const offset = at.offsetNanoseconds / 1e6;
  if (!zone.claim || zone.claim.offset === offset) return;
  const fixed = fixedZone(zone.claim.offset).name;
  throw new ToolError(
    `${zone.claim.abbreviation} is ${fixed}, but at that time ${zone.name} is on ` +
      `UTC${at.offset}. Pass ${zone.name} for the clocks there, or ${fixed}.`,
  );
}
