import type { Call } from '@plugdeck/core';
import type { Weather } from '../weather.ts';
import { currentBody } from './current.ts';
import { forecastBody } from './forecast.ts';
import { frame } from './frame.ts';

/** The weather now, with `days` days and `hours` hours of forecast. */
export async function detailReport(
  weather: Weather,
  city: string,
  call: Call,
  days: number,
  hours = 0,
) {
  const [forecast, current] = await weather.inTime(call, async (asker) => {
    // In this order, one request serves both.
    const ahead = await weather.forecast(city, asker);
    return [ahead, (await weather.current(city, asker)).data] as const;
  });
  const style = weather.style(city);
  const now = currentBody(current, style);
  const ahead = forecastBody(forecast.data, style, days, hours);
  const body = { text: `${now.text}\n\n${ahead.text}`, data: { ...now.data, ...ahead.data } };
  const source = [...new Set([forecast.data.source, current.source])].join('. ');
  const notes = [...new Set([...current.notes, ...forecast.data.notes])];
  return frame({ ...forecast, data: { ...current, source, notes } }, body, ahead.notes);
}
