import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  PROTOCOL_VERSION_META_KEY,
} from '@modelcontextprotocol/server';
import { APPS } from '@plugdeck/core/host';
import manifest from '../../core/package.json' with { type: 'json' };
import type { Connection } from './connection.ts';
import { type Fields, UpstreamError } from './transport/transport.ts';

/** What the gateway calls itself to a server. */
export const CLIENT = { name: 'plugdeck', version: manifest.version };

/** How long a server gets for its handshake, and for each request of the gateway's own. */
export const ANSWER_MS = 60_000;

/** The `_meta` that 2026-07-28 wants on every request. */
export const envelope = (connection: Connection, capabilities: Fields = {}): Fields => ({
  [PROTOCOL_VERSION_META_KEY]: connection.revision,
  [CLIENT_INFO_META_KEY]: CLIENT,
  [CLIENT_CAPABILITIES_META_KEY]: capabilities,
});

/** A request of the gateway's own, such as a list. It belongs to no caller, so it asks for views too. */
export function request(
  connection: Connection,
  method: string,
  params: Fields = {},
  capabilities: Fields = { extensions: APPS },
): Promise<Fields> {
  let timer: NodeJS.Timeout;
  return new Promise<Fields>((resolve, reject) => {
    const all =
      connection.modern && method !== 'initialize'
        ? { ...params, _meta: envelope(connection, capabilities) }
        : params;
    const id = connection.start(method, all, { resolve, reject });
    timer = setTimeout(() => {
      connection.cancel(id);
      reject(new UpstreamError(`did not answer ${method} within ${ANSWER_MS / 1000} s`));
    }, ANSWER_MS);
  }).finally(() => clearTimeout(timer));
}
