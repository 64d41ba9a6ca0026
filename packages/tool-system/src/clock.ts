import { ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { WEEKDAYS } from './written-date.ts';
import { RANGE_ADVICE, type WrittenTime } from './written-time.ts';
import { type Zone, checkClaim, formatOffset } from './zones.ts';

/** What the clocks of one zone show at one instant. */
export const Reading = z.object({
  time: z.string(),
  timezone: z.string(),
  utcOffset: z.string(),
  weekday: z.string(),
});

/** The present in `zone`, to the second. */
export const nowIn = (zone: Zone) =>
  Temporal.Instant.fromEpochMilliseconds(Date.now())
    .round({ smallestUnit: 'second', roundingMode: 'floor' })
    .toZonedDateTimeISO(zone.id);

export const weekdayOf = ({ dayOfWeek }: { dayOfWeek: number }) => WEEKDAYS[dayOfWeek - 1] ?? '';

/** ISO 8601. Unlike `toString`, it keeps the seconds of a historical offset. */
export const isoText = (at: Temporal.ZonedDateTime) =>
  at.toPlainDateTime().toString({ fractionalSecondDigits: at.millisecond ? 3 : 0 }) + at.offset;

let readable: Intl.DateTimeFormat | undefined;

function readableText(at: Temporal.ZonedDateTime) {
  readable ??= new Intl.DateTimeFormat('en-US', { dateStyle: 'full', timeStyle: 'medium' });
  return `${readable.format(at.toPlainDateTime()).replace(/\s/g, ' ')} UTC${at.offset}`;
}

/** The reading of `at`, a time in `zone`. */
export function readClock(
  zone: Zone,
  at: Temporal.ZonedDateTime,
  format: 'iso' | 'readable' = 'iso',
) {
  checkClaim(zone, at);
  return {
    time: (format === 'iso' ? isoText : readableText)(at),
    timezone: zone.name,
    utcOffset: at.offset,
    weekday: weekdayOf(at),
  };
}

/** The one moment at which the clocks of `zone` show `time`. Without a date, it is today there. */
export function momentOf(time: WrittenTime, zone: Zone): Temporal.ZonedDateTime {
  const wall = (time.date ?? nowIn(zone).toPlainDate())
    .toPlainDateTime()
    .add({ milliseconds: time.sinceMidnight });
  const earlier = wall.toZonedDateTime(zone.id, { disambiguation: 'earlier' });
  const later = wall.toZonedDateTime(zone.id, { disambiguation: 'later' });
  const place = `${wall.toString()} in ${zone.name}`;
  if (!later.toPlainDateTime().equals(wall)) {
    throw new ToolError(
      `${place} does not exist: clocks skip it, going from UTC${earlier.offset} to ` +
        `UTC${later.offset}. Pass a time outside the gap, such as ` +
        `${later.toPlainDateTime().toString()}.`,
    );
  }
  const moments = earlier.equals(later) ? [earlier] : [earlier, later];
  const choices = moments.map(isoText).join(' or ');
  const offset = time.offset ?? zone.claim?.offset;
  const stated = moments.find((moment) => moment.offsetNanoseconds / 1e6 === offset);
  if (!stated && time.offset !== undefined) {
    throw new ToolError(
      `The time carries the offset ${formatOffset(time.offset)}, but ${place} is ${choices}. ` +
        (time.mayBeRange ? RANGE_ADVICE : 'Leave out either the offset or "from".'),
    );
  }
  if (!stated && moments.length > 1) {
    throw new ToolError(`${place} happens twice, as clocks go back. Pass ${choices}.`);
  }
  return stated ?? earlier;
}
