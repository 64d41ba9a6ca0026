import type { ServerResponse } from 'node:http';
import type { Received } from '../../../tests/support/local-server.ts';

const HOUR = 3_600_000;
const LAST_MODIFIED = 'Mon, 20 Jul 2020 11:20:44 GMT';

/** Synthetic: 7 °C, 5 m/s and 0.5 mm an hour; hourly for two days, then six-hourly to day nine. */
function timeseries() {
  const start = Date.now() - (Date.now() % HOUR);
  const rain = (hours: number) => ({
    summary: { symbol_code: 'lightrain' },
    details: { precipitation_amount: hours / 2 },
  });
  const instant = {
    details: { air_temperature: 7, relative_humidity: 80, wind_speed: 5, wind_from_direction: 90 },
  };
  const steps = [];
  for (let at = start; at < start + 9 * 24 * HOUR;) {
    const hourly = at < start + 48 * HOUR || at % (6 * HOUR) !== 0;
    const time = new Date(at).toISOString().replace('.000', '');
    steps.push({
      time,
      data: { instant, next_6_hours: rain(6), ...(hourly && { next_1_hours: rain(1) }) },
    });
    at += hourly ? HOUR : 6 * HOUR;
  }
  return steps;
}

/** Locationforecast, with its rules on the User-Agent, on decimals and on conditional requests. */
export function locationForecast({ url, headers }: Received, response: ServerResponse) {
  const identified = /^\S+ \(.*(?:@|https?:).*\)$/.test(headers['user-agent'] ?? '');
  const short = ['lat', 'lon'].every((name) =>
    /^-?\d+(?:\.\d{1,4})?$/.test(url.searchParams.get(name) ?? ''),
  );
  if (!identified || !short) return response.writeHead(403).end('Forbidden');
  const caching = {
    expires: new Date(Date.now() + HOUR / 2).toUTCString(),
    'last-modified': LAST_MODIFIED,
  };
  if (headers['if-modified-since'] === LAST_MODIFIED) return response.writeHead(304, caching).end();
  return response
    .writeHead(200, caching)
    .end(JSON.stringify({ properties: { timeseries: timeseries() } }));
}
