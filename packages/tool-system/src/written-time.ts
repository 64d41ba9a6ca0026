import { ToolError } from '@plugdeck/core';
import { parseOffset } from './zones.js';

/** A time as someone wrote it, in milliseconds. */
export interface WrittenTime {
  /** The date's midnight, as if in UTC. */
  date?: number;
  sinceMidnight: number;
  offset?: number;
}

const PATTERN = new RegExp(
  String.raw`^(?:(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)(?:T|,? (?:at )?))?` +
    String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<part>\d{1,9}))?)?)?` +
    String.raw` ?(?:(?<half>[ap])\.?m\.?)? ?(?<zone>(?:Z|UTC|GMT|[+−-]).*)?$`,
  'i',
);

/** Reads `2027-03-14T15:30:00+01:00`, `2027-03-14 3:30 pm`, `15:30` and the forms between. */
export function parseTime(input: string): WrittenTime {
  const text = input
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/\bnoon\b/i, '12:00');
  const refuse = (cause: string) =>
    new ToolError(
      `Cannot read the time "${input}": ${cause}. ` +
        'Write it like 2027-03-14 15:30, 15:30 or 3:30 pm, and put a zone name in "from".',
    );
  const fields = PATTERN.exec(text)?.groups;
  if (/^\d{4}-\d\d-\d\d$/.test(text)) throw refuse('it has no time of day');
  if (!fields || !(fields.minute ?? fields.half)) throw refuse('the form is unknown');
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
  if (fields.zone && offset === undefined) throw refuse(`"${fields.zone}" is not an offset`);
  if (!fields.year) return { sinceMidnight, offset };

  const date = new Date(0);
  date.setUTCFullYear(field('year'), field('month') - 1, field('day'));
  if (date.getUTCMonth() !== field('month') - 1) throw refuse('that date does not exist');
  return { date: date.getTime(), sinceMidnight, offset };
}
