import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ToolError } from '@plugdeck/core';
import { type ServerSettings, urlOf } from '../settings.ts';
import { SIGN_IN_MS, beginSignIn, finishSignIn } from './flow.ts';
import { type StoredLogin, readLogin } from './store.ts';

export { describeFailure } from './flow.ts';
export { loginPath, writeLogin } from './store.ts';

/** Signs the owner in through a browser on this machine. `visit` sends it to the provider's page. */
export async function signIn(
  server: ServerSettings,
  visit: (url: URL) => void,
): Promise<StoredLogin> {
  const { clientId, callbackPort = 0, redirectUri } = server.oauth ?? {};
  let state: string | undefined;
  const returned = Promise.withResolvers<URLSearchParams>();
  const listener = createServer((request, response) => {
    const query = URL.parse(request.url ?? '', 'http://localhost')?.searchParams;
    const ours = query && query.get('state') === state;
    response.writeHead(ours ? 200 : 404, { 'content-type': 'text/plain', connection: 'close' });
    if (!ours) response.end('Not found.');
    else
      response.end('You can close this page, and return to the terminal.', () =>
        returned.resolve(query),
      );
  });
  const wanted = redirectUri ? Number(new URL(redirectUri).port) : callbackPort;
  await once(listener.listen(wanted, '127.0.0.1'), 'listening');
  try {
    const { port } = listener.address() as AddressInfo;
    const earlier = readLogin(urlOf(server) ?? '');
    const begin = (host: string) =>
      beginSignIn(server, redirectUri ?? `http://${host}:${port}/callback`, earlier);
    const { page, pending } = await begin('127.0.0.1').catch((error: unknown) => {
      if (clientId || redirectUri || error instanceof ToolError) throw error;
      // Some providers register a client only if its redirect address says `localhost`.
      return begin('localhost');
    });
    ({ state } = pending);
    visit(page);
    const late = new ToolError(`nobody signed in within ${SIGN_IN_MS / 60_000} minutes`);
    setTimeout(returned.reject, SIGN_IN_MS, late).unref();
    return await finishSignIn(server, pending, await returned.promise);
  } finally {
    listener.close().closeAllConnections();
  }
}
