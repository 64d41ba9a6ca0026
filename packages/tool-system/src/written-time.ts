import { ToolError } from '@plugdeck/core';
import { takeDate } from './written-date.ts';
import { parseOffset } from './zones.ts';

/** A time as someone wrote it, in milliseconds. */
export interface WrittenTime {
  date?: Temporal.PlainDate;
  sinceMidnight: number;
  offset?: number;
  /** The offset could be the end of a range, as in `10:00-11:00`. */
  mayBeRange?: boolean;
}

const PATTERN = new RegExp(
  String.raw`^(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<part>\d{1,9}))?)?)?` +
    String.raw` ?(?:(?<half>[ap])\.?m\.?)? ?(?<zone>(?:Z|UTC|GMT|[+−-]).*)?$`,
  'i',
);

const CLOCK = String.raw`\d\d?(?::\d\d)? ?(?:[ap]\.?m\.?)?`;
// With a T or seconds before it, or a space on its left only, the dash begins an offset.
const RANGE = new RegExp(String.raw`(?:^| )${CLOCK}(?:(?<! )[-−]| [-−] | ?– ?| to )${CLOCK}$`, 'i');

/** What to do about a time such as `10:00-11:00`. */
export const RANGE_ADVICE =
  'Convert each end of a range by itself, and write an offset like 10:00 UTC-11:00.';

/** Full-width forms and odd spaces made plain. */
export const tidy = (input: string) => input.normalize('NFKC').trim().replace(/\s+/g, ' ');

/**
 * Reads `2027-03-14T15:30:00+01:00`, `March 14, 2027 3:30 pm`, `15:30` and the forms between.
 * `zoneArgument` is where the tool takes a zone's name.
 */
export function parseTime(input: string, zoneArgument = 'from'): WrittenTime {
  const text = tidy(input).replace(/\bnoon\b/i, '12:00');
  const refuse = (cause: string) =>
    new ToolError(
      `Cannot read the time "${input}": ${cause}. ` +
        `Write it like 2027-03-14 15:30, 15:30 or 3:30 pm, and put a zone name in "${zoneArgument}".`,
    );
  const { date, rest } = takeDate(text);
  if (date && !rest) throw refuse('it has no time of day');
  const fields = PATTERN.exec(rest)?.groups;
  const mayBeRange = RANGE.test(text);
  const unread = (cause: string) =>
    mayBeRange ? new ToolError(`"${input}" looks like a range. ${RANGE_ADVICE}`) : refuse(cause);
  if (!fields || !(fields.minute ?? fields.half)) throw unread('the form is unknown');
  const field = (name: string) => Number(fields[name] ?? 0);

  let hour = field('hour');
  if (fields.half) {
    if (hour < 1 || hour > 12) throw refuse('with am or pm, hours run from 1 to 12');
    hour = (hour % 12) + (fields.half.toLowerCase() === 'p' ? 12 : 0);
  }
  const milliseconds = Number((fields.part ?? '').padEnd(3, '0').slice(0, 3));
  const sinceMidnight = ((hour * 60 + field('minute')) * 60 + field('second')) * 1e3 + milliseconds;
  if (field('minute') > 59 || field('second') > 59 || sinceMidnight > 86_400_000) {
    throw refuse('no clock shows that');
  }

  const offset = fields.zone === undefined ? undefined : parseOffset(fields.zone);
  if (fields.zone && offset === undefined) throw unread(`"${fields.zone}" is not an offset`);
  return { date, sinceMidnight, offset, mayBeRange };
}
