import type { IncomingMessage } from 'node:http';
import { type Caller, isToolError } from '@plugdeck/core';
import { HttpError, type Route, sendJson } from '@plugdeck/core/host';
import { urlOf as addressOf } from '@plugdeck/upstream';
import {
  CALLBACK_PATH,
  type CallerLogins,
  type NamedServer,
} from '@plugdeck/upstream/caller-logins';
import { reaches } from '../access/callers.ts';
import { principalOf } from '../access/identify.ts';
import type { Gateway } from '../gateway.ts';
import type { ServerConnection } from './api.ts';
import { json, urlOf } from './json-route.ts';

const METADATA_PATH = '/oauth/client.json';

/**
 * A caller's own sign-ins to upstreams. The provider's answer is only passed on to the page, which
 * sends it back with the caller's key: that is the proof of whose browser it is.
 */
export function connectionRoutes({ kernel, upstreams }: Gateway, logins: CallerLogins): Route[] {
  const serversOf = (caller: Caller) =>
    upstreams.perCaller().filter(([name, settings]) => reaches(caller, name, settings));

  function serverIn(request: IncomingMessage, caller: Caller) {
    const wanted = urlOf(request).searchParams.get('server');
    const server = serversOf(caller).find(([name]) => name === wanted);
    if (!server) throw new HttpError(404, 'You have no server of that name to sign in to.');
    return server;
  }

  async function describe(caller: Caller, server: NamedServer): Promise<ServerConnection> {
    const login = await logins.storeOf(caller, server).read();
    const [name, settings] = server;
    return {
      name,
      host: new URL(addressOf(settings) ?? '').host,
      state: !login ? 'out' : login.lapsed ? 'lapsed' : 'in',
      scope: login?.tokens?.scope ?? login?.scope,
      missingScope: login?.missingScope,
    };
  }

  const action = (
    name: string,
    act: (caller: Caller, request: IncomingMessage) => Promise<unknown>,
  ) =>
    json('POST', `connections/${name}`, (caller, request) =>
      act(caller, request).catch((error: unknown) => {
        throw isToolError(error) ? new HttpError(400, kernel.secrets.redact(error.message)) : error;
      }),
    );

  return [
    json('GET', 'connections', (caller) =>
      Promise.all(serversOf(caller).map((server) => describe(caller, server))),
    ),
    action('begin', async (caller, request) => logins.begin(caller, serverIn(request, caller))),
    action('finish', async (caller, request) => {
      const name = await logins.finish(caller, serversOf(caller), urlOf(request).searchParams);
      kernel.log.info('A caller signed in', { caller: caller.id, server: name });
      // Its clients, on any replica, then hear that their lists have changed.
      await kernel.registry.filledFor(caller);
      return name;
    }),
    action('sign-out', async (caller, request) => {
      const server = serverIn(request, caller);
      await logins.signOut(caller, server);
      kernel.log.info('A caller signed out', { caller: caller.id, server: server[0] });
      upstreams.disconnect((other) => principalOf(other) === principalOf(caller), server[0]);
      return server[0];
    }),
    {
      open: true,
      path: CALLBACK_PATH,
      methods: ['GET'],
      handle(request, response) {
        const location = `../#/connections/${encodeURIComponent(urlOf(request).search)}`;
        response
          .writeHead(303, {
            location,
            'cache-control': 'no-store',
            'referrer-policy': 'no-referrer',
          })
          .end();
      },
    },
    {
      open: true,
      path: METADATA_PATH,
      methods: ['GET'],
      handle: async (_, response) =>
        sendJson(response, 200, await logins.clientMetadata(METADATA_PATH)),
    },
  ];
}
