import { ToolError } from '@plugdeck/core';
import { worst } from '../conditions.ts';
import { type Forecast, type Hour, highest, total } from '../model.ts';
import { round } from '../units.ts';
import type { Located, Style } from '../weather.ts';
import { HOUR, addDays } from '../zone.ts';
import { frame, table } from './frame.ts';

/** Beyond this, hourly rows would make the answer too long for clients. */
const HOURLY_DAYS = 5;

/** The first `count` days from today, and a note if there are fewer. */
export function firstDays({ days, hours, zone }: Forecast, count: number) {
  const [from, until] = [zone.today(), addDays(zone.today(), count)];
  const kept = days.filter(({ date }) => date >= from && date < until);
  const last = kept.at(-1)?.date;
  if (!last) throw new ToolError('The forecast holds none of those days. Ask for more days.');
  const end = addDays(last, 1);
  return {
    days: kept,
    hours: hours.filter(({ time }) => time >= from && time < end),
    notes: kept.length < count ? [`Only ${kept.length} of the ${count} days are available.`] : [],
  };
}

/** Every third hour, with the precipitation and worst condition of the hours left out. */
function thin(hours: Hour[]): Hour[] {
  const kept: Hour[] = [];
  let skipped: Hour[] = [];
  for (const hour of hours) {
    skipped.push(hour);
    if (hour.at - (kept.at(-1)?.at ?? -Infinity) < 3 * HOUR) continue;
    kept.push({
      ...hour,
      condition: worst(skipped.map((each) => each.condition)),
      precipitation: total(skipped.map((each) => each.precipitation)),
      precipitationChance: highest(skipped.map((each) => each.precipitationChance)),
    });
    skipped = [];
  }
  return kept;
}

function hourlyTable(steps: Hour[], { units, language }: Style) {
  const rows = steps.map((hour) => ({
    time: hour.time,
    condition: hour.condition?.[language] ?? null,
    temperature: units.temperature(hour.temperature),
    humidity_percent: round(hour.humidity),
    precipitation: units.precipitation(hour.precipitation),
    chance_percent: round(hour.precipitationChance),
    wind_speed: units.wind(hour.windSpeed),
  }));
  const text = table(rows, [
    ['time', 'Time'],
    ['condition', 'Condition'],
    ['temperature', units.names.temperature],
    ['humidity_percent', 'Humidity %'],
    ['precipitation', `Precipitation ${units.names.precipitation}`],
    ['chance_percent', 'Chance %'],
    ['wind_speed', `Wind ${units.names.wind}`],
  ]);
  return { text, rows };
}

/** A forecast of `count` days, and up to `hourCount` hours of them from now on. */
export function forecastBody(forecast: Forecast, style: Style, count: number, hourCount = 0) {
  const { units, language } = style;
  const { temperature, precipitation, wind } = units.names;
  const { days, hours, notes } = firstDays(forecast, count);
  const daily = days.map((day) => ({
    date: day.date,
    weekday: new Date(day.date).toUTCString().slice(0, 3),
    condition: day.condition?.[language] ?? null,
    low: units.temperature(day.low),
    high: units.temperature(day.high),
    precipitation: units.precipitation(day.precipitation),
    chance_percent: round(day.precipitationChance),
    wind_max: units.wind(day.windMax),
    uv_index: round(day.uvIndex, 1),
    daylight: day.daylight,
  }));
  const text = table(daily, [
    ['date', 'Date'],
    ['weekday', 'Day'],
    ['condition', 'Condition'],
    ['low', `Low ${temperature}`],
    ['high', `High ${temperature}`],
    ['precipitation', `Precipitation ${precipitation}`],
    ['chance_percent', 'Chance %'],
    ['wind_max', `Max wind ${wind}`],
    ['uv_index', 'UV'],
    ['daylight', 'Daylight'],
  ]);
  const data = { daily, units: units.names };
  if (hourCount === 0) return { text, data, notes };

  const from = Date.now() - HOUR;
  const ahead = hours.filter(({ at }) => at > from && at <= from + hourCount * HOUR);
  const thinned = ahead.length > HOURLY_DAYS * 24 + 1;
  const hourly = hourlyTable(thinned ? thin(ahead) : ahead, style);
  notes.push(
    ahead.length > 0
      ? "An hourly row's precipitation is for the time since the row before."
      : 'No hourly values are available.',
  );
  if (thinned)
    notes.push(`Rows are 3 hours apart. Ask for ${HOURLY_DAYS} days or fewer to get every hour.`);
  return { text: `${text}\n\n${hourly.text}`, data: { ...data, hourly: hourly.rows }, notes };
}

/** `forecastBody` in its frame. */
export function forecastReport(
  located: Located<Forecast>,
  style: Style,
  count: number,
  hourCount = 0,
) {
  const body = forecastBody(located.data, style, count, hourCount);
  return frame(located, body, body.notes);
}
