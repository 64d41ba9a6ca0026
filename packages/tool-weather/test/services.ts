import type { ServerResponse } from 'node:http';
import { type Received, localServer } from '../../../tests/support/local-server.ts';
import { locationForecast } from './met-norway.ts';
import { Refusal, geocode, weather } from './open-meteo.ts';

const SERVICES = ['geocoding', 'forecast', 'archive', 'airQuality', 'metNorway'] as const;
type Service = (typeof SERVICES)[number];

/** Answers in a service's place. `normal()` gives the body that Open-Meteo would have sent. */
export type Override = (response: ServerResponse, normal: () => unknown) => unknown;

const refuse = (response: ServerResponse, status: number, reason: string) =>
  response.writeHead(status).end(JSON.stringify({ error: true, reason }));

/**
 * Open-Meteo and MET Norway on loopback, with synthetic data for the places in gazetteer.ts and for
 * any coordinates. It refuses what the services refuse, and also parameters that they would ignore.
 * Pass `endpoints` to the plugin's config.
 */
export async function startWeatherServices({ apiKey }: { apiKey?: string } = {}) {
  const overrides: Partial<Record<Service, Override>> = {};

  function answer(service: Service, request: Received, response: ServerResponse) {
    const query = request.url.searchParams;
    const normal = () => {
      if (service === 'metNorway') return undefined;
      return service === 'geocoding' ? geocode(query) : weather(service, query);
    };
    const override = overrides[service];
    if (override) return override(response, normal);
    if (service === 'metNorway') return locationForecast(request, response);
    const key = service === 'geocoding' ? query.get('apikey') : request.headers['x-api-key'];
    if (apiKey && !key) return refuse(response, 401, 'API key required');
    if (key && key !== apiKey) throw new Refusal(`The supplied API key ${String(key)} is invalid.`);
    return response.setHeader('content-type', 'application/json').end(JSON.stringify(normal()));
  }

  const server = await localServer((request, response) => {
    const service = SERVICES.find((name) => request.url.pathname === `/${name}`);
    if (!service || request.method !== 'GET') return refuse(response, 404, 'Not Found');
    try {
      return answer(service, request, response);
    } catch (error) {
      if (error instanceof Refusal) return refuse(response, 400, error.message);
      throw error;
    }
  });
  return {
    ...server,
    endpoints: Object.fromEntries(SERVICES.map((name) => [name, `${server.url}/${name}`])),
    overrides,
    /** The requests that one service has had. */
    asked: (service: Service) =>
      server.requests.filter(({ url }) => url.pathname === `/${service}`),
  };
}
