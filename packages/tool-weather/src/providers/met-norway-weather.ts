import * as z from 'zod';
import { fromSymbol, worst } from '../conditions.ts';
import {
  type Current,
  type Forecast,
  type ForecastDay,
  type Hour,
  type Moment,
  type Place,
  type Reading,
  type Sourced,
  groupBy,
  highest,
  lowest,
  total,
} from '../model.ts';
import { HOUR, Zone, addDays } from '../zone.ts';
import { requireFresh, unusable } from './freshness.ts';

const SERVICE = 'MET Norway';
const details = z.record(z.string(), z.number().nullable());
const period = z
  .object({
    summary: z.object({ symbol_code: z.string() }).optional(),
    details: details.optional(),
  })
  .optional();
const step = z.object({
  time: z.iso.datetime().transform((time) => Date.parse(time)),
  data: z.object({ instant: z.object({ details }), next_1_hours: period, next_6_hours: period }),
});
type Step = z.output<typeof step>;

/** A Locationforecast body, as its steps: hourly for two days, then six-hourly. */
export const stepsSchema = z
  .object({ properties: z.object({ timeseries: z.array(step).max(1000) }) })
  .transform(({ properties }) => properties.timeseries);

function sourced({ timezone }: Place): Sourced {
  return {
    zone: Zone.named(timezone),
    source:
      'Weather data from MET Norway (https://api.met.no), converted here, CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/)',
    notes: timezone ? [] : ["This place's time zone is unknown, so times and dates are in UTC."],
  };
}

const kmh = (metresPerSecond: Reading = null) =>
  metresPerSecond === null ? null : metresPerSecond * 3.6;

function moment({ time, data }: Step, zone: Zone): Moment {
  const { air_temperature = null, relative_humidity = null, ...wind } = data.instant.details;
  return {
    at: time,
    time: zone.time(time),
    condition: fromSymbol((data.next_1_hours ?? data.next_6_hours)?.summary?.symbol_code),
    temperature: air_temperature,
    humidity: relative_humidity,
    windSpeed: kmh(wind.wind_speed),
    windGusts: kmh(wind.wind_speed_of_gust),
  };
}

function nearestToNow(steps: Step[]): Step {
  const now = Date.now();
  const [nearest] = steps.toSorted((a, b) => Math.abs(a.time - now) - Math.abs(b.time - now));
  if (nearest?.data.instant.details.air_temperature == null) throw unusable(SERVICE, 'no readings');
  requireFresh(SERVICE, nearest.time);
  return nearest;
}

/** The step nearest to now. */
export function readCurrent(steps: Step[], place: Place): Current {
  const about = sourced(place);
  const nearest = nearestToNow(steps);
  const readings = nearest.data.instant.details;
  return {
    ...moment(nearest, about.zone),
    ...about,
    feelsLike: null,
    windFrom: readings.wind_from_direction ?? null,
    pressure: readings.air_pressure_at_sea_level ?? null,
    cloudCover: readings.cloud_area_fraction ?? null,
  };
}

/** The weather between two steps. Six-hour windows overlap, so only the one that fits may count. */
function between(before: Step, { time }: Step) {
  const window = { 1: before.data.next_1_hours, 6: before.data.next_6_hours }[
    (time - before.time) / HOUR
  ];
  return {
    condition: fromSymbol(window?.summary?.symbol_code),
    precipitation: window?.details?.precipitation_amount ?? null,
  };
}

/** The weather from `start` to `end`. A window that spans either is shared by its hours. */
function during(hours: Hour[], start: number, end: number) {
  const shares = hours.flatMap(({ at, condition, precipitation }, index) => {
    const from = hours[index - 1]?.at ?? at;
    const overlap = Math.min(at, end) - Math.max(from, start);
    if (overlap <= 0) return [];
    return { condition, fallen: precipitation && (precipitation * overlap) / (at - from) };
  });
  return {
    condition: worst(shares.map(({ condition }) => condition)),
    precipitation: total(shares.map(({ fallen }) => fallen)),
  };
}

/** The steps, and local days worked out from them. */
export function readForecast(steps: Step[], place: Place): Forecast {
  nearestToNow(steps);
  const { zone, source, notes } = sourced(place);
  const hours = steps.map((each, index) => {
    const before = steps[index - 1];
    const since = before ? between(before, each) : { precipitation: null };
    return { ...moment(each, zone), ...since, precipitationChance: null };
  });
  const days = groupBy(hours, ({ time }) => time.slice(0, 10)).map(
    ([date, group]): ForecastDay => ({
      date,
      ...during(hours, zone.startOf(date), zone.startOf(addDays(date, 1))),
      high: highest(group.map((hour) => hour.temperature)),
      low: lowest(group.map((hour) => hour.temperature)),
      windMax: highest(group.map((hour) => hour.windSpeed)),
      precipitationChance: null,
      uvIndex: null,
      daylight: null,
    }),
  );
  const caveat =
    'Today covers only its remaining hours. After two days, highs and lows come from six-hourly values, so the true range may be wider.';
  // The steps end part-way through the last day.
  return { zone, source, notes: [...notes, caveat], days: days.slice(0, -1), hours };
}
