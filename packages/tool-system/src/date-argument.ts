import { ToolError } from '@plugdeck/core';
import { momentOf, nowIn } from './clock.ts';
import { takeDate } from './written-date.ts';
import { RANGE_ADVICE, parseTime, tidy } from './written-time.ts';
import { type Zone, checkClaim, fixedZone } from './zones.ts';

const DAYS_AHEAD = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);

/** Reads a date, a date with a time, `today` or `now`. A time's own offset counts before `zone`. */
export function readMoment(input: string, zone: Zone): Temporal.PlainDate | Temporal.ZonedDateTime {
  const now = nowIn(zone);
  if (/^now$/i.test(input)) return now;
  const text = tidy(input).replace(/^[a-z]+/i, (word) => {
    const days = DAYS_AHEAD.get(word.toLowerCase());
    return days === undefined ? word : now.toPlainDate().add({ days }).toString();
  });
  const { date, rest } = takeDate(text);
  if (date && !rest) return date;
  if (!date && !/^(?:\d\d?(?::| ?[ap]\.?m\b)|noon)/i.test(text)) {
    throw new ToolError(
      `Cannot read the date "${input}". Write it with its day, month and four-digit year, ` +
        `as today's is written: ${now.toPlainDate().toString()}.`,
    );
  }
  const time = parseTime(text, 'timezone');
  if (time.mayBeRange) throw new ToolError(`"${input}" could be a range. ${RANGE_ADVICE}`);
  if (time.offset !== undefined) return momentOf(time, fixedZone(time.offset));
  const moment = momentOf(time, zone);
  checkClaim(zone, moment);
  return moment;
}
