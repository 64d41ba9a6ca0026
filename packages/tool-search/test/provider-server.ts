import { onTestFinished } from 'vitest';
import { type Received, localServer } from '../../../tests/support/local-server.ts';
import { CONTRACTS, type Contract } from './contracts.ts';

export const PAGES = [
  { title: 'Tide tables', url: 'https://sea.example/tides', text: 'High water is at noon.' },
  { title: 'The moon', url: 'https://sky.example/moon', text: 'It pulls the sea.' },
];

/** The query string or JSON body of a request. */
export const parametersOf = ({ body, url }: Received) =>
  body ? JSON.parse(body) : Object.fromEntries(url.searchParams);

/**
 * A local provider that refuses what the real one would, for the running test. `reply` replaces
 * its answer to a valid request; a string body is sent as it is.
 */
export async function providerServer(type: keyof typeof CONTRACTS, { pages = PAGES, reply } = {}) {
  const contract: Contract = CONTRACTS[type];
  const apiKey = contract.keyOf && `${type}-secret-key`;
  const answer = (request: Received) => {
    if (`${request.method} ${request.url.pathname}` !== contract.route) return [404, 'Not found'];
    if (![apiKey, 'keyless'].includes(contract.keyOf?.(request))) return contract.wrongKey;
    const { error } = contract.parameters.safeParse(parametersOf(request));
    if (error) return contract.invalid(error.issues[0].path.join('.'));
    return reply?.() ?? [200, contract.results(pages)];
  };
  const server = await localServer((request, response) => {
    const [status, body, headers] = answer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  onTestFinished(server.close);
  return { ...server, settings: { type, url: server.url, apiKey, requestsPerSecond: 1000 } };
}
