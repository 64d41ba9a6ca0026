import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ABBREVIATIONS } from './abbreviations.ts';
import { momentOf, readClock } from './clock.ts';
import { parseTime } from './written-time.ts';
import { findZone } from './zones.ts';

const NOW = Date.parse('2025-01-15T23:30:00Z');
vi.setSystemTime(NOW);
const at = (ms, zone) => Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(zone.id);

function toUtc(time: string, from: string) {
  const zone = findZone(from);
  const moment = momentOf(parseTime(time), zone);
  readClock(zone, moment);
  return new Date(moment.epochMilliseconds).toISOString().replace(':00.000Z', '');
}

test.each([
  ['2025-07-01 12:00', 'america/new_york', '2025-07-01T16:00'],
  ['2025/7/1 12:00', ' New York ', '2025-07-01T16:00'],
  ['2025-07-01 noon', 'São Paulo', '2025-07-01T15:00'],
  ['2025-07-01T12:00:00.25', 'Kolkata', '2025-07-01T06:30:00.250Z'],
  ['2025-07-01 at 12 a.m.', 'UTC+8', '2025-06-30T16:00'],
  ['2025-07-01 24:00', '-0330', '2025-07-02T03:30'],
  ['2025-07-01 12:00', 'GMT', '2025-07-01T12:00'],
  ['2025-07-01 12:00', 'PT', '2025-07-01T19:00'],
  ['3pm', 'est', '2025-01-15T20:00'],
  ['9:00', 'Asia/Tokyo', '2025-01-16T00:00'],
  ['2025-11-02T01:30-05:00', 'America/New_York', '2025-11-02T06:30'],
  ['2025-11-02 01:30', 'EDT', '2025-11-02T05:30'],
  ['2025-03-09 03:00', 'America/New_York', '2025-03-09T07:00'],
  ['1960-01-01 00:00', 'Africa/Monrovia', '1960-01-01T00:44:30.000Z'],
])('%s in %s is %s in UTC', (time, zone, utc) => {
  expect(toUtc(time, zone)).toBe(utc);
});

test.each([
  ['12:00', 'CST', 'America/Chicago, Asia/Shanghai'],
  ['12:00', 'bst', 'Europe/London, Asia/Dhaka'],
  ['12:00', 'IST', 'Asia/Kolkata'],
  ['12:00', 'ART', 'Unknown time zone'],
  ['12:00', 'Victoria', 'Unknown time zone'],
  ['12:00', 'Europe/Pariss', 'Did you mean "Europe/Paris"'],
  ['12:00', 'UTC+25', 'Unknown time zone'],
  ['2025-07-01 12:00', 'EST', 'Pass America/New_York for the clocks there, or UTC-05:00'],
  ['2025-03-09 02:30', 'America/New_York', /does not exist.*2025-03-09T03:30/],
  ['2025-10-05 02:15', 'Australia/Lord_Howe', /does not exist.*T02:45/],
  ['2011-12-30 12:00', 'Pacific/Apia', 'does not exist'],
  ['2025-11-02 01:30', 'America/New_York', '01:30:00-04:00 or 2025-11-02T01:30:00-05:00'],
  ['2025-07-01T12:00Z', 'Europe/Paris', 'Leave out either'],
  ['2025-02-29 12:00', 'UTC', 'date does not exist'],
  ['2025-02-28', 'UTC', 'no time of day'],
  ['01/02/2025 12:00', 'UTC', '2025-01-02 (2 January) or 2025-02-01 (1 February)'],
  ['13pm', 'UTC', '1 to 12'],
  ['24:01', 'UTC', 'no clock shows that'],
])('refuses %s in %s', (time, zone, message) => {
  expect(() => toUtc(time, zone)).toThrow(message);
});

test('each abbreviation holds in winter or in summer', () => {
  for (const abbreviation of Object.keys(ABBREVIATIONS)) {
    const zone = findZone(abbreviation);
    const offsets = [NOW, NOW + 182 * 86_400_000].map(
      (instant) => at(instant, zone).offsetNanoseconds / 1e6,
    );
    expect(offsets).toContain(zone.claim?.offset ?? offsets[0]);
  }
});

test('a clock reading names its instant, to Date and when read back', async () => {
  const zones = fc.constantFrom(...Intl.supportedValuesOf('timeZone'));
  const property = fc.property(zones, fc.integer({ min: 1e8, max: 2e9 }), (name, seconds) => {
    const zone = findZone(name);
    const { time } = readClock(zone, at(seconds * 1000, zone));
    expect(Date.parse(time)).toBe(seconds * 1000);
    expect(momentOf(parseTime(time), zone).epochMilliseconds).toBe(seconds * 1000);
  });
  await fc.assert(property, { seed: 2027, numRuns: 300 });
});
