import { connect } from '@plugdeck/core/testing';
import { onTestFinished, vi } from 'vitest';
import plugin from '../src/index.ts';
import { startWeatherServices } from './services.ts';

/** The plugin behind a real client, with every endpoint on a local server, until the test ends. */
export async function openWeather({
  now = '2026-06-10T10:20Z',
  config = {},
  apiKey = '',
  ...options
} = {}) {
  vi.setSystemTime(now);
  const services = await startWeatherServices({ apiKey });
  const deck = await connect(plugin, {
    ...options,
    config: { ...config, endpoints: services.endpoints },
  });
  onTestFinished(async () => {
    await deck.close();
    await services.close();
    vi.useRealTimers();
  });
  return { ...deck, services, overrides: services.overrides };
}

/** An override that answers with this body. */
export const answers =
  (body, status = 200) =>
  (response) =>
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));

/** An override that sends the normal body after `change` has edited it. */
export const edited = (change) => (response, normal) => {
  const body = normal();
  change(body);
  response.end(JSON.stringify(body));
};
