import { ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { RANGE_ADVICE, type WrittenTime } from './written-time.ts';
import { type Zone, checkClaim, formatOffset } from './zones.ts';

const DAY = 86_400_000;
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** What the clocks of one zone show at one instant. */
export const Reading = z.object({
  time: z.string(),
  timezone: z.string(),
  utcOffset: z.string(),
  weekday: z.string(),
});

const wallText = (wall: number) => new Date(wall).toISOString().replace(/(?:\.000)?Z$/, '');
const isoText = (instant: number, offset: number) =>
  wallText(instant + offset) + formatOffset(offset);

let readable: Intl.DateTimeFormat | undefined;

function readableText(instant: number, offset: number) {
  readable ??= new Intl.DateTimeFormat('en-US', {
    timeZone: 'UTC',
    dateStyle: 'full',
    timeStyle: 'medium',
  });
  return `${readable.format(instant + offset).replace(/\s/g, ' ')} UTC${formatOffset(offset)}`;
}

/** The clocks of `zone` at `instant`. */
export function readClock(zone: Zone, instant: number, format: 'iso' | 'readable' = 'iso') {
  checkClaim(zone, instant);
  const offset = zone.offsetAt(instant);
  return {
    time: (format === 'iso' ? isoText : readableText)(instant, offset),
    timezone: zone.name,
    utcOffset: formatOffset(offset),
    weekday: WEEKDAYS[new Date(instant + offset).getUTCDay()] ?? '',
  };
}

/** The date in `zone` at `instant`, in days since 1970. */
export const dayIn = (zone: Zone, instant: number) =>
  Math.floor((instant + zone.offsetAt(instant)) / DAY);

/** The one instant at which the clocks of `zone` show `time`. Without a date, it is today there. */
export function instantOf(time: WrittenTime, zone: Zone, now: number): number {
  const wall = (time.date ?? dayIn(zone, now) * DAY) + time.sinceMidnight;
  const [before, after] = [zone.offsetAt(wall - DAY), zone.offsetAt(wall + DAY)];
  const offsets = [...new Set([before, after])].filter(
    (offset) => zone.offsetAt(wall - offset) === offset,
  );
  const [first] = offsets;
  const place = `${wallText(wall)} in ${zone.name}`;
  if (first === undefined) {
    throw new ToolError(
      `${place} does not exist: clocks skip it, going from UTC${formatOffset(before)} to ` +
        `UTC${formatOffset(after)}. Pass a time outside the gap, such as ` +
        `${wallText(wall - before + after)}.`,
    );
  }
  const choices = offsets.map((offset) => isoText(wall - offset, offset)).join(' or ');
  if (time.offset !== undefined && !offsets.includes(time.offset)) {
    throw new ToolError(
      `The time carries the offset ${formatOffset(time.offset)}, but ${place} is ${choices}. ` +
        (time.mayBeRange ? RANGE_ADVICE : 'Leave out either the offset or "from".'),
    );
  }
  const stated = offsets.find((offset) => offset === (time.offset ?? zone.claim?.offset));
  if (stated === undefined && offsets.length > 1) {
    throw new ToolError(`${place} happens twice, as clocks go back. Pass ${choices}.`);
  }
  return wall - (stated ?? first);
}
