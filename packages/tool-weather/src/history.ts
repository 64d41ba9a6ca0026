import { ToolError } from '@plugdeck/core';
import {
  type PastDay,
  type Reading,
  groupBy,
  highest,
  known,
  lowest,
  mean,
  total,
} from './model.ts';
import { DAY, addDays, utcDate } from './zone.ts';

const FIRST_DATE = '1940-01-01';

/** Reads a year-first date. Other orders are ambiguous, and are refused. */
export function readDate(argument: string, typed: string): string {
  const [, year, month = '', day = ''] =
    /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:T.*)?$/.exec(typed.trim()) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const at = year ? Date.parse(date) : NaN;
  if (!Number.isNaN(at) && utcDate(at) === date) return date;
  throw new ToolError(
    `${argument} "${typed}" is not a date of the calendar. Write it as YYYY-MM-DD.`,
  );
}

/** The part of a range that the archive holds: whole days, so up to yesterday. */
export function recordedRange(start: string, end: string, today: string) {
  if (end < start) throw new ToolError(`end_date ${end} is before start_date ${start}. Swap them.`);
  if (start < FIRST_DATE)
    throw new ToolError(`Records begin on ${FIRST_DATE}. Choose a later start_date.`);
  const yesterday = addDays(today, -1);
  if (start > yesterday) {
    throw new ToolError(
      `Records end yesterday, ${yesterday}. For today and later, use get_weather_forecast.`,
    );
  }
  if (end <= yesterday) return { start, end, notes: [] };
  return {
    start,
    end: yesterday,
    notes: [`Records end yesterday, so this stops at ${yesterday}.`],
  };
}

function totals(days: PastDay[]) {
  const all = (key: Exclude<keyof PastDay, 'date' | 'condition'>) => days.map((day) => day[key]);
  const fallen = known(all('precipitation'));
  return {
    /** Days on which the temperatures and the precipitation are all known. */
    recorded: days.filter((day) => ![day.high, day.low, day.mean, day.precipitation].includes(null))
      .length,
    mean: mean(all('mean')),
    high: highest(all('high')),
    low: lowest(all('low')),
    precipitation: total(fallen),
    wetDays: fallen.length > 0 ? fallen.filter((mm) => mm >= 1).length : null,
    windMax: highest(all('windMax')),
    gustMax: highest(all('gustMax')),
  };
}

/** Part of a month or year goes by its dates, so that its totals do not pass for the whole's. */
function labelOf(period: string, days: PastDay[]) {
  const [first = '', last = ''] = [days[0]?.date, days.at(-1)?.date];
  const isPart = [addDays(first, -1), addDays(last, 1)].some((date) => date.startsWith(period));
  return isPart ? `${first} to ${last}` : period;
}

/** Totals and extremes of a range, with rows by day, month or year as its length allows. */
export function summarise(all: PastDay[], start: string, end: string) {
  const days = all.filter(({ date }) => date >= start && date <= end);
  const length = (Date.parse(end) - Date.parse(start)) / DAY + 1;
  const overall = totals(days);
  if (overall.high === null && overall.precipitation === null) {
    throw new ToolError(
      `Open-Meteo has no records for ${start} to ${end}. The latest days can take five days to appear.`,
    );
  }
  const extreme = (key: keyof PastDay, value: Reading) => {
    const day = value === null ? undefined : days.find((candidate) => candidate[key] === value);
    return day ? { date: day.date, value } : null;
  };
  const by: 'day' | 'month' | 'year' = length <= 62 ? 'day' : length <= 1827 ? 'month' : 'year';
  const width = { day: 10, month: 7, year: 4 }[by];
  return {
    start,
    end,
    length,
    by,
    overall,
    hottest: extreme('high', overall.high),
    coldest: extreme('low', overall.low),
    // In a dry spell no day is the wettest.
    wettest: extreme('precipitation', highest(days.map((day) => day.precipitation)) || null),
    gustiest: extreme('gustMax', overall.gustMax),
    periods: groupBy(days, ({ date }) => date.slice(0, width)).map(([period, group]) => ({
      period: labelOf(period, group),
      condition: by === 'day' ? (group[0]?.condition ?? null) : null,
      ...totals(group),
    })),
  };
}

/** What `summarise` returns. */
export type History = ReturnType<typeof summarise>;
