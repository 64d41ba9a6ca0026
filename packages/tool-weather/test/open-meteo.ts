import { GAZETTEER, search } from './gazetteer.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** A request that the service answers with 400. */
export class Refusal extends Error {}

function demand(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Refusal(reason);
}

/** Synthetic values, from the latitude and the labelled local time in ms. */
type Variable = (latitude: number, label: number) => number | string | null;
const iso = (label: number) => new Date(label).toISOString().slice(0, 16);
const wave = (label: number) => Math.sin(((label % DAY) / DAY - 0.375) * 2 * Math.PI);
const drift = (label: number) => (((Math.floor(label / DAY) % 5) + 5) % 5) - 2;
const base = (latitude: number, label: number) =>
  Math.round(30 - Math.abs(latitude) / 2) + drift(label);

const HOURLY: Record<string, Variable> = {
  temperature_2m: (latitude, label) => base(latitude, label) + 5 * wave(label),
  apparent_temperature: (latitude, label) => base(latitude, label) + 5 * wave(label) - 2,
  relative_humidity_2m: (_, label) => Math.round(65 - 20 * wave(label)),
  wind_speed_10m: (_, label) => 14 + 6 * wave(label) + drift(label),
  ...constants({
    weather_code: 2,
    wind_direction_10m: 225,
    wind_gusts_10m: 30,
    pressure_msl: 1013.2,
    cloud_cover: 40,
    precipitation: 0.1,
    precipitation_probability: 20,
  }),
};
const PAST: Record<string, Variable> = {
  temperature_2m_max: (latitude, label) => base(latitude, label) + 5,
  temperature_2m_min: (latitude, label) => base(latitude, label) - 5,
  temperature_2m_mean: base,
  sunrise: (_, label) => iso(label + 7 * HOUR),
  sunset: (_, label) => iso(label + 18 * HOUR),
  ...constants({
    weather_code: 61,
    precipitation_sum: 2.4,
    wind_speed_10m_max: 22,
    wind_gusts_10m_max: 40,
  }),
};
const AIR = constants({
  us_aqi: 101,
  european_aqi: 40,
  pm2_5: 36,
  pm10: 50,
  ozone: 60,
  nitrogen_dioxide: 20,
  sulphur_dioxide: 3,
  carbon_monoxide: 200,
  ...Object.fromEntries(
    ['alder', 'birch', 'grass', 'mugwort', 'olive', 'ragweed'].map((plant) => [
      `${plant}_pollen`,
      null,
    ]),
  ),
});

function constants(values: Record<string, number | null>): Record<string, Variable> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, () => value]));
}

const HOSTS = {
  forecast: {
    current: HOURLY,
    hourly: HOURLY,
    daily: { ...PAST, ...constants({ precipitation_probability_max: 60, uv_index_max: 4.5 }) },
  },
  archive: { daily: PAST },
  airQuality: { current: AIR },
};

function allowOnly(query: URLSearchParams, names: string[]) {
  for (const name of query.keys()) demand(names.includes(name), `Unknown parameter ${name}`);
}

/** `/v1/search`. */
export function geocode(query: URLSearchParams) {
  allowOnly(query, ['name', 'count', 'language', 'apikey']);
  const [count, language] = [Number(query.get('count') ?? 10), query.get('language') ?? 'en'];
  demand(count >= 1 && count <= 100, 'Parameter count must be between 1 and 100.');
  demand(/^[a-z]{2,3}$/.test(language), 'Invalid language');
  const results = search(query.get('name') ?? '', language).slice(0, count);
  return { ...(results.length > 0 && { results }), generationtime_ms: 0.5 };
}

/** The labels of the first day and of the day after the last. */
function span(host: keyof typeof HOSTS, query: URLSearchParams, now: number): [number, number] {
  if (host !== 'archive') {
    const days = Number(query.get('forecast_days') ?? 7);
    demand(
      Number.isInteger(days) && days >= 0 && days <= 16,
      'Forecast days is invalid. Allowed range 0 to 16.',
    );
    return [now - (now % DAY), now - (now % DAY) + days * DAY];
  }
  const [start = NaN, end = NaN] = ['start_date', 'end_date'].map((name) => {
    const date = query.get(name) ?? '';
    demand(/^\d{4}-\d\d-\d\d$/.test(date), 'Invalid date format');
    demand(
      date >= '1940-01-01' && Date.parse(date) <= Date.now(),
      `Parameter '${name}' is out of allowed range`,
    );
    return Date.parse(date);
  });
  demand(start <= end, 'End-date must be larger or equals than start-date');
  return [start, end + DAY];
}

function answerFor(
  host: keyof typeof HOSTS,
  query: URLSearchParams,
  latitude: number,
  longitude: number,
) {
  demand(Math.abs(latitude) <= 90, 'Latitude must be in range of -90 to 90°.');
  demand(Math.abs(longitude) <= 180, 'Longitude must be in range of -180 to 180°.');
  const near = GAZETTEER.find(
    (entry) => Math.hypot(entry.latitude - latitude, entry.longitude - longitude) < 0.5,
  );
  const timezone = (query.get('timezone') === 'auto' && near?.timezone) || 'GMT';
  // As the service does, label everything with the offset in force now.
  const wallClock = new Date().toLocaleString('sv', { timeZone: timezone }).replace(' ', 'T');
  const offset = Math.round((Date.parse(`${wallClock}Z`) - Date.now()) / 900_000) * 900_000;
  const now = Date.now() + offset;
  const [start, end] = span(host, query, now);
  const answer: Record<string, unknown> = {
    latitude,
    longitude,
    timezone,
    utc_offset_seconds: offset / 1000,
  };

  for (const [block, variables] of Object.entries<Record<string, Variable>>(HOSTS[host])) {
    const names = query.get(block)?.split(',');
    if (!names) continue;
    const step = block === 'daily' ? DAY : HOUR;
    const labels =
      block === 'current'
        ? [now - (now % 900_000)]
        : Array.from({ length: (end - start) / step }, (_, index) => start + index * step);
    const time: Variable = (_, label) => iso(label).slice(0, block === 'daily' ? 10 : 16);
    const columns = ['time', ...names].map((name) => {
      const variable = name === 'time' ? time : variables[name];
      demand(
        variable,
        `Data corrupted at path ''. Cannot initialize from invalid String value ${name}.`,
      );
      const cells = labels
        .map((label) => variable(latitude, label))
        .map((cell) => (typeof cell === 'number' ? Number(cell.toFixed(1)) : cell));
      return [name, block === 'current' ? cells[0] : cells];
    });
    answer[block] = Object.fromEntries(columns);
  }
  return answer;
}

/** `/v1/forecast`, `/v1/archive` and `/v1/air-quality`. */
export function weather(host: keyof typeof HOSTS, query: URLSearchParams) {
  const dates = host === 'archive' ? ['start_date', 'end_date'] : ['forecast_days'];
  allowOnly(query, ['latitude', 'longitude', 'timezone', ...Object.keys(HOSTS[host]), ...dates]);
  const [latitudes = [], longitudes = []] = ['latitude', 'longitude'].map((name) =>
    (query.get(name) ?? '').split(',').map(parseFloat),
  );
  demand(
    latitudes.length === longitudes.length,
    "Parameter 'latitude' and 'longitude' must have the same number of elements",
  );
  const answers = latitudes.map((latitude, index) =>
    answerFor(host, query, latitude, longitudes[index] ?? NaN),
  );
  return answers.length === 1 ? answers[0] : answers;
}
