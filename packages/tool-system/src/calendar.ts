import type { Step } from './written-period.ts';

type Day = Temporal.PlainDate;

/** The days from Monday to Friday that lie between a fixed Monday and the end of `date`. */
function weekdaysThrough(date: Day): number {
  const days = date.since('2001-01-01').days;
  return Math.floor(days / 7) * 5 + Math.min(date.dayOfWeek, 5);
}

/** The business days met in going from one date to another: the last counts, the first does not. */
export function businessDaysBetween(from: Day, to: Day): number {
  if (Temporal.PlainDate.compare(from, to) <= 0) return weekdaysThrough(to) - weekdaysThrough(from);
  return weekdaysThrough(to.subtract({ days: 1 })) - weekdaysThrough(from.subtract({ days: 1 }));
}

/** The calendar days that `count` business days take from a day of the week. */
function spanOfBusinessDays(dayOfWeek: number, count: number): number {
  const direction = Math.sign(count);
  const weeks = Math.trunc((count - direction) / 5);
  let days = 0;
  for (let left = Math.abs(count - weeks * 5); left > 0;) {
    days += direction;
    if ((dayOfWeek + days + 13) % 7 < 5) left--;
  }
  return weeks * 7 + days;
}

/** The moment that `steps` lead to, and notes on where the calendar or the clocks forced a choice. */
export function advance(start: Temporal.ZonedDateTime, steps: Step[]) {
  const notes: string[] = [];
  let at = start;
  for (const step of steps) {
    const duration =
      typeof step === 'number'
        ? Temporal.Duration.from({ days: spanOfBusinessDays(at.dayOfWeek, step) })
        : step;
    const { years, months } = duration;
    const month = at.toPlainDate().add({ years, months });
    if (month.day !== at.day) {
      notes.push(
        `${month.toPlainYearMonth().toString()} has no day ${at.day}, so its last was taken.`,
      );
    }
    at = at.add(duration);
  }
  return { end: at, notes };
}

/** A duration in words, without its sign: `2 months, 10 days`. */
export function inWords(duration: Temporal.Duration): string {
  const units = ['years', 'months', 'days', 'hours', 'minutes', 'seconds'] as const;
  const parts = units.filter((unit) => duration[unit] !== 0);
  return parts.map((unit) => counted(Math.abs(duration[unit]), unit)).join(', ') || '0 days';
}

/** `1 day`, `2 days`. */
export const counted = (count: number, plural: string) =>
  `${count} ${Math.abs(count) === 1 ? plural.slice(0, -1) : plural}`;
