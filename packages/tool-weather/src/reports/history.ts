import type { History } from '../history.ts';
import type { Reading, Sourced } from '../model.ts';
import type { Located, Style } from '../weather.ts';
import { frame, show, table } from './frame.ts';

function totalsIn({ units }: Style, totals: History['overall']) {
  return {
    days_recorded: totals.recorded,
    mean: units.temperature(totals.mean),
    low: units.temperature(totals.low),
    high: units.temperature(totals.high),
    precipitation: units.precipitation(totals.precipitation),
    wet_days: totals.wetDays,
    wind_max: units.wind(totals.windMax),
  };
}

function extremesIn({ units }: Style, history: History) {
  const convert = (day: History['hottest'], to: (value: Reading) => Reading) =>
    day && { date: day.date, value: to(day.value) };
  return {
    hottest: convert(history.hottest, units.temperature),
    coldest: convert(history.coldest, units.temperature),
    wettest: convert(history.wettest, units.precipitation),
    strongest_gust: convert(history.gustiest, units.wind),
  };
}

/** Past records: totals, extremes, and rows by day, month or year. */
export function historyReport(located: Located<History & Sourced>, style: Style) {
  const { start, end, length, by, overall, periods } = located.data;
  const { temperature, precipitation, wind } = style.units.names;
  const totals = totalsIn(style, overall);
  const extremes = extremesIn(style, located.data);
  const rows = periods.map((each) => ({
    period: each.period,
    ...(by === 'day' && { condition: each.condition?.[style.language] ?? null }),
    ...totalsIn(style, each),
  }));
  const on = (day: History['hottest'], unit: string) =>
    day ? `${show(day.value, unit)} on ${day.date}` : 'n/a';
  const summary = [
    `${start} to ${end}: mean ${show(totals.mean, temperature)}, total precipitation ${show(totals.precipitation, precipitation)}, wet days (1 mm or more) ${show(totals.wet_days)}.`,
    `Hottest ${on(extremes.hottest, temperature)}; coldest ${on(extremes.coldest, temperature)}.`,
    `Wettest ${on(extremes.wettest, precipitation)}; strongest gust ${on(extremes.strongest_gust, wind)}.`,
  ].join('\n');
  const records = table(rows, [
    ['period', { day: 'Date', month: 'Month', year: 'Year' }[by]],
    by === 'day' ? ['condition', 'Condition'] : ['days_recorded', 'Days'],
    ['mean', `Mean ${temperature}`],
    ['low', `Low ${temperature}`],
    ['high', `High ${temperature}`],
    ['precipitation', `Precipitation ${precipitation}`],
    ['wet_days', 'Wet days'],
    ['wind_max', `Max wind ${wind}`],
  ]);

  const notes = [];
  if (overall.recorded < length) {
    notes.push(
      `${length - overall.recorded} of the ${length} days lack data, and the totals leave out what is missing.`,
    );
  }
  if (by !== 'day') notes.push(`Rows are by ${by}. Ask for 62 days or fewer to get each day.`);
  const data = {
    start_date: start,
    end_date: end,
    totals,
    extremes,
    grouped_by: by,
    records: rows,
    units: style.units.names,
  };
  return frame(located, { text: `${summary}\n\n${records}`, data }, notes);
}
