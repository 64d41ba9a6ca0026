import type { Language } from '../conditions.ts';
import type { Air, Reading } from '../model.ts';
import type { Located, Style } from '../weather.ts';
import { frame, show } from './frame.ts';

type Band = [upTo: number, en: string, zh: string];

const US: Band[] = [
  [50, 'Good', '良好'],
  [100, 'Moderate', '中等'],
  [150, 'Unhealthy for sensitive groups', '对敏感人群不健康'],
  [200, 'Unhealthy', '不健康'],
  [300, 'Very unhealthy', '非常不健康'],
  [Infinity, 'Hazardous', '危险'],
];
const EUROPEAN: Band[] = [
  [20, 'Good', '好'],
  [40, 'Fair', '尚可'],
  [60, 'Moderate', '中等'],
  [80, 'Poor', '差'],
  [100, 'Very poor', '很差'],
  [Infinity, 'Extremely poor', '极差'],
];

function rate(bands: Band[], value: Reading, language: Language) {
  const band = value === null ? undefined : bands.find(([upTo]) => value <= upTo);
  return { value, level: band?.[language === 'en' ? 1 : 2] ?? null };
}

const list = (readings: [string, Reading][]) =>
  readings
    .map(([name, value]) => `${name.replace('pm2_5', 'pm2.5').replace('_', ' ')} ${show(value)}`)
    .join(', ');

/** Both air quality indexes, the pollutants, and pollen where it is modelled. */
export function airReport(located: Located<Air>, { language }: Style) {
  const { time, readings } = located.data;
  const { us_aqi = null, european_aqi = null, ...rest } = readings;
  const [us, european] = [rate(US, us_aqi, language), rate(EUROPEAN, european_aqi, language)];
  const pollutants = Object.entries(rest).filter(([name]) => !name.endsWith('_pollen'));
  const pollen = Object.entries(rest).filter(
    ([name, value]) => name.endsWith('_pollen') && value !== null,
  );
  const text = [
    `US AQI ${show(us.value)} (${show(us.level)}), European AQI ${show(european.value)} (${show(european.level)}), as of ${time.slice(11, 16)}.`,
    `In μg/m³: ${list(pollutants)}.`,
    ...(pollen.length > 0 ? [`In grains/m³: ${list(pollen)}.`] : []),
  ].join('\n');
  const data = {
    as_of: time,
    us_aqi: us,
    european_aqi: european,
    pollutants: Object.fromEntries(pollutants),
    pollen: Object.fromEntries(pollen),
    units: { pollutants: 'μg/m³', pollen: 'grains/m³' },
  };
  return frame(located, { text, data });
}
