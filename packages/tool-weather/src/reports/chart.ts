import type { Chart, XAxis } from '@plugdeck/charts';
import { ToolError } from '@plugdeck/core';
import { type Forecast, type Hour, groupBy, highest, lowest } from '../model.ts';
import { type Units, round } from '../units.ts';
import type { Located, Style } from '../weather.ts';
import { addDays } from '../zone.ts';
import { firstDays } from './forecast.ts';
import { frame, table } from './frame.ts';

const KINDS = {
  temperature: ({ names, temperature }: Units) => ({
    name: 'Temperature',
    unit: names.temperature,
    colour: '#d9480f',
    read: (hour: Hour) => temperature(hour.temperature),
    axisIncludes: [],
  }),
  humidity: () => ({
    name: 'Relative humidity',
    unit: '%',
    colour: '#1971c2',
    read: (hour: Hour) => round(hour.humidity),
    axisIncludes: [0, 100],
  }),
  wind: ({ names, wind }: Units) => ({
    name: 'Wind speed',
    unit: names.wind,
    colour: '#087f5b',
    read: (hour: Hour) => wind(hour.windSpeed),
    axisIncludes: [0],
  }),
};

/** A band for each local day, with some of its hours where there is room for them. */
function dayAxis(days: { date: string }[], hours: Hour[], zone: Forecast['zone']): XAxis {
  const hourStep = [3, 6, 6, 12, 12, 12][days.length - 1];
  const ticks = hours
    .filter(({ time }) => hourStep && Number(time.slice(11, 13)) % hourStep === 0)
    .map(({ at, time }) => ({ at, label: time.slice(11, 16) }));
  const bands = days.map(({ date }) => {
    const [weekday = '', day, month] = new Date(date).toUTCString().split(/,? /);
    const name = `${Number(day)} ${month}`;
    return {
      from: zone.startOf(date),
      to: zone.startOf(addDays(date, 1)),
      labels: ticks.length > 0 ? [`${weekday} ${name}`] : [name, weekday],
    };
  });
  return { kind: 'bands', bands, ticks };
}

/** What to draw, and the same in words. */
export function chartReport(
  located: Located<Forecast>,
  style: Style,
  kind: keyof typeof KINDS,
  count: number,
) {
  const { place, data: forecast } = located;
  const { zone, source } = forecast;
  const { name, unit, colour, read, axisIncludes } = KINDS[kind](style.units);
  const { days, hours, notes } = firstDays(forecast, count);
  const points = hours.map((hour) => ({ at: hour.at, time: hour.time, value: read(hour) }));
  if (points.every(({ value }) => value === null)) {
    throw new ToolError(
      `The forecast for ${place.name} has no hourly ${kind}. Try get_weather_forecast.`,
    );
  }
  if (points.some(({ value }) => value === null)) {
    notes.push("Some hours have no value, so a day's true range may be wider.");
  }
  const span = days.length === 1 ? days[0]?.date : `${days[0]?.date} to ${days.at(-1)?.date}`;
  const coordinates = `${place.latitude}, ${place.longitude}`;
  const chart: Chart = {
    type: 'line',
    titles: [place.name, [coordinates, place.country_code].filter(Boolean).join(' · ')],
    subtitle: `${name} forecast, ${span}, local time (${zone.name})`,
    credit: source,
    unit,
    axisIncludes,
    x: dayAxis(days, hours, zone),
    series: [{ name, colour, points: points.map(({ at, value }) => ({ x: at, y: value })) }],
  };
  const daily = groupBy(points, ({ time }) => time.slice(0, 10)).map(([date, group]) => {
    const values = group.map(({ value }) => value);
    return { date, low: lowest(values), high: highest(values) };
  });
  const ranges = table(daily, [
    ['date', 'Date'],
    ['low', `Low ${unit}`],
    ['high', `High ${unit}`],
  ]);
  const body = {
    text: `${name} forecast, ${span}.\n\n${ranges}`,
    data: { chart_type: kind, unit, daily },
  };
  const framed = frame(located, body, notes);
  const labels = points.map(({ time }) => time.slice(0, 16).replace('T', ' '));
  const values = [points.map(({ value }) => value)];
  return { view: { chart, labels, values, notes: framed.data.notes ?? [] }, ...framed };
}
