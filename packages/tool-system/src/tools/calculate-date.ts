import { type ToolDefinition, ToolError, structured } from '@plugdeck/core';
import * as z from 'zod';
import { advance, businessDaysBetween, counted, inWords } from '../calendar.ts';
import { isoText, weekdayOf } from '../clock.ts';
import { readMoment } from '../date-argument.ts';
import { type Step, parsePeriod } from '../written-period.ts';
import type { Zone } from '../zones.ts';

const text = z.string().max(100).trim().optional();
const parameters = z.object({
  from: text.describe('2027-03-14, optionally with a time. Default: now'),
  to: text.describe('A date, for the time between'),
  add: text.describe('Or: 90 days, -1 month, 10 business days, 3 hours'),
  timezone: text,
});
const output = z.object({
  from: z.string(),
  to: z.string(),
  weekday: z.string(),
  days: z.number(),
  businessDays: z.number(),
  period: z.string(),
  hours: z.number().optional(),
  notes: z.array(z.string()),
});

const BUSINESS_DAYS =
  'Counts leave out the first date and include the last. Business days are Monday to Friday; holidays are not known.';

const hasTime = (step: Step) =>
  typeof step === 'object' && !step.with({ years: 0, months: 0, weeks: 0, days: 0 }).blank;

/** Both ends, in one zone. Without a time of day they are in UTC, where no midnight is skipped. */
function findEnds(args: z.output<typeof parameters>, zone: Zone) {
  const steps = args.add ? parsePeriod(args.add) : [];
  const to = args.to ? readMoment(args.to, zone) : undefined;
  const needsTime = to instanceof Temporal.ZonedDateTime || steps.some(hasTime);
  const from = readMoment(args.from || (needsTime ? 'now' : 'today'), zone);
  const timed = needsTime || from instanceof Temporal.ZonedDateTime;
  const own = from instanceof Temporal.ZonedDateTime && !args.timezone ? from.timeZoneId : zone.id;
  const id = timed ? own : 'UTC';
  const place = (at: typeof from) =>
    at instanceof Temporal.PlainDate ? at.toZonedDateTime(id) : at.withTimeZone(id);
  const start = place(from);
  return { start, timed, ...(to ? { end: place(to), notes: [] } : advance(start, steps)) };
}

function calculate(args: z.output<typeof parameters>, zone: Zone) {
  const { start, end, timed, notes } = findEnds(args, zone);
  if (end.year < 0 || end.year > 9999) throw new RangeError();
  if (timed && start.offset !== end.offset) {
    notes.push(
      'The clocks change in between: a day keeps the time on the clock, and hours are elapsed time.',
    );
  }
  const [first, last] = [start.toPlainDate(), end.toPlainDate()];
  const isForward = Temporal.ZonedDateTime.compare(start, end) <= 0;
  const [earlier, later] = isForward ? [start, end] : [end, start];
  const data = {
    from: timed ? isoText(start) : first.toString(),
    to: timed ? isoText(end) : last.toString(),
    weekday: weekdayOf(end),
    days: first.until(last).days,
    businessDays: businessDaysBetween(first, last),
    period: inWords(earlier.until(later, { largestUnit: 'years' })),
    hours: timed ? Number(start.until(end).total('hours').toFixed(6)) : undefined,
    notes: [...notes, BUSINESS_DAYS],
  };
  const [from, to] = [`${data.from} (${weekdayOf(start)})`, `${data.to} (${data.weekday})`];
  const counts = [
    ...(data.hours === undefined ? [] : [counted(data.hours, 'hours')]),
    counted(data.days, 'calendar days'),
    counted(data.businessDays, 'business days'),
  ];
  const lead = args.add ? `Adding ${args.add} to ${from} gives ${to}` : `From ${from} to ${to}`;
  const summary = `${lead}: ${data.period} ${isForward ? 'later' : 'earlier'}; ${counts.join(', ')}.`;
  return structured([summary, ...data.notes].join('\n'), data);
}

/** The `calculate_date` tool. */
export const calculateDate = (
  zoneOf: (name?: string) => Zone,
): ToolDefinition<typeof parameters, typeof output> => ({
  name: 'calculate_date',
  title: 'Calculate with dates',
  description: 'Count the days between two dates, or add a period to a date.',
  keywords: 'deadline business working days weekday age until since duration',
  effect: 'read',
  annotations: { openWorldHint: false },
  parameters,
  output,
  execute(args) {
    if (Boolean(args.to) === Boolean(args.add)) {
      throw new ToolError(
        'Pass either "to", for the time between, or "add", for the date reached.',
      );
    }
    try {
      return calculate(args, zoneOf(args.timezone));
    } catch (error) {
      // Temporal throws the same for a date or duration beyond its own range.
      if (!(error instanceof RangeError)) throw error;
      throw new ToolError('That leads outside the years 0000 to 9999. Add less.');
    }
  },
});
