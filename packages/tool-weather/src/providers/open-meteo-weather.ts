import { fromWmo } from '../conditions.ts';
import type { Air, Current, Forecast, Moment, PastDay, Sourced } from '../model.ts';
import { DAY, type Zone } from '../zone.ts';
import { requireFresh, unusable } from './freshness.ts';
import type { Answer } from './open-meteo-answer.ts';
import type { Row } from './open-meteo-row.ts';

const SERVICE = 'Open-Meteo';
const MOMENT = 'weather_code,temperature_2m,relative_humidity_2m,wind_speed_10m,wind_gusts_10m';
const DAYS =
  'weather_code,temperature_2m_max,temperature_2m_min,precipitation_sum,wind_speed_10m_max';
const POLLEN = ['alder', 'birch', 'grass', 'mugwort', 'olive', 'ragweed'].map(
  (plant) => `${plant}_pollen`,
);
const AIR = [
  'us_aqi',
  'european_aqi',
  'pm2_5',
  'pm10',
  'ozone',
  'nitrogen_dioxide',
  'sulphur_dioxide',
  'carbon_monoxide',
  ...POLLEN,
];

/** The variables that the readers below need. */
export const VARIABLES = {
  current: `${MOMENT},apparent_temperature,wind_direction_10m,pressure_msl,cloud_cover`,
  hourly: `${MOMENT},precipitation,precipitation_probability`,
  daily: `${DAYS},precipitation_probability_max,uv_index_max,sunrise,sunset`,
  archive: `${DAYS},temperature_2m_mean,wind_gusts_10m_max`,
  air: AIR.join(),
};

const sourced = ({ zone }: Answer, data = 'Weather data'): Sourced => ({
  zone,
  source: `${data} by Open-Meteo (https://open-meteo.com), CC BY 4.0`,
  notes: [],
});

const moment = (row: Row, zone: Zone): Moment => ({
  at: row.at,
  time: zone.time(row.at),
  condition: fromWmo(row.number('weather_code')),
  temperature: row.number('temperature_2m'),
  humidity: row.number('relative_humidity_2m'),
  windSpeed: row.number('wind_speed_10m'),
  windGusts: row.number('wind_gusts_10m'),
});

const day = (row: Row) => ({
  date: row.date,
  condition: fromWmo(row.number('weather_code')),
  high: row.number('temperature_2m_max'),
  low: row.number('temperature_2m_min'),
  precipitation: row.number('precipitation_sum'),
  windMax: row.number('wind_speed_10m_max'),
});

function daylight(row: Row, zone: Zone) {
  const [rise, set] = [row.instant('sunrise'), row.instant('sunset')];
  if (rise === null || set === null) return null;
  if (rise === set) return 'polar night';
  if (set - rise >= DAY) return 'midnight sun';
  return [rise, set].map((at) => zone.time(at).slice(11, 16)).join('–');
}

/** The weather now. */
export function readCurrent(answer: Answer): Current {
  const [row] = answer.rows('current');
  requireFresh(SERVICE, row.at);
  const now = moment(row, answer.zone);
  if (now.temperature === null && now.condition === null) throw unusable(SERVICE, 'no readings');
  return {
    ...now,
    ...sourced(answer),
    feelsLike: row.number('apparent_temperature'),
    windFrom: row.number('wind_direction_10m'),
    pressure: row.number('pressure_msl'),
    cloudCover: row.number('cloud_cover'),
  };
}

/** The days ahead, with their hours if the answer has any. */
export function readForecast(answer: Answer): Forecast {
  const { zone } = answer;
  const days = answer.rows('daily').map((row) => ({
    ...day(row),
    precipitationChance: row.number('precipitation_probability_max'),
    uvIndex: row.number('uv_index_max'),
    daylight: daylight(row, zone),
  }));
  const today = days.find(({ date }) => date === zone.today());
  if (!today) throw unusable(SERVICE, "a forecast that lacks today, by this machine's clock");
  if (days.every(({ high, condition }) => high === null && condition === null)) {
    throw unusable(SERVICE, 'no readings');
  }
  const hours = (answer.has('hourly') ? answer.rows('hourly') : []).map((row) => ({
    ...moment(row, zone),
    precipitation: row.number('precipitation'),
    precipitationChance: row.number('precipitation_probability'),
  }));
  return { ...sourced(answer), days, hours };
}

/** Past days. */
export function readArchive(answer: Answer): Sourced & { days: PastDay[] } {
  const days = answer.rows('daily').map((row) =>
    Object.assign(day(row), {
      mean: row.number('temperature_2m_mean'),
      gustMax: row.number('wind_gusts_10m_max'),
    }),
  );
  return { ...sourced(answer, 'Reanalysis data, summarised here,'), days };
}

/** The air now. */
export function readAir(answer: Answer): Air {
  const [row] = answer.rows('current');
  requireFresh(SERVICE, row.at, 3);
  if (AIR.every((name) => row.number(name) === null)) throw unusable(SERVICE, 'no readings');
  return {
    ...sourced(answer, 'Copernicus (CAMS) air quality data served'),
    time: answer.zone.time(row.at),
    readings: Object.fromEntries(AIR.map((name) => [name, row.number(name)])),
  };
}
