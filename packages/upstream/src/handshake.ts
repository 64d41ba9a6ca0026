import { setTimeout as delay } from 'node:timers/promises';
import { LATEST_PROTOCOL_VERSION, ProtocolError } from '@modelcontextprotocol/server';
import { APPS, MODERN, isRecord } from '@plugdeck/core/host';
import type { Connection } from './connection.ts';
import { CLIENT, request } from './requests.ts';
import { UpstreamError } from './transport/transport.ts';

// One session serves every client, so it cannot offer one client's roots.
const SHARED_CAPABILITIES = {
  elicitation: { form: {}, url: {} },
  sampling: { tools: {} },
  extensions: APPS,
};

const FOLLOW_UP_MS = 1000;
const LATE_ANSWER_MS = 250;

/**
 * Some servers ignore a method that they do not know, which looks like a slow start. Every server
 * answers `tools/list`, so once it has answered that, an earlier request was ignored.
 */
async function ignoredRequest(connection: Connection, signal: AbortSignal) {
  await delay(FOLLOW_UP_MS, undefined, { signal });
  await request(connection, 'tools/list').catch(() => {});
  await delay(LATE_ANSWER_MS, undefined, { signal });
}

/** Whether a refusal of our revision names 2026-07-28 all the same, as during a server's upgrade. */
const offersModern = (error: unknown) =>
  error instanceof ProtocolError &&
  isRecord(error.data) &&
  [error.data.supported].flat().includes(MODERN);

/** Asks whether the server speaks 2026-07-28. On `modern` the connection is ready; on `lost`, broken. */
export async function discover(connection: Connection, overStdio: boolean) {
  const done = new AbortController();
  const id = connection.nextId;
  const ask = () => request(connection, 'server/discover');
  const answer = ask().catch((error: unknown) => {
    if (offersModern(error)) return ask();
    throw error;
  });
  if (overStdio)
    ignoredRequest(connection, done.signal).then(
      () => connection.forget(id)?.resolve({}),
      () => {},
    );
  try {
    const result = await answer;
    const { supportedVersions } = result;
    if (!Array.isArray(supportedVersions) || !supportedVersions.includes(MODERN)) return 'legacy';
    connection.agree(MODERN, result);
    return 'modern';
  } catch (error) {
    if (!(error instanceof UpstreamError)) return 'legacy';
    if (error.details.unsent) throw error;
    return 'lost';
  } finally {
    done.abort();
  }
}

/** Opens a session in a revision before 2026-07-28. */
export async function initialize(connection: Connection): Promise<void> {
  const result = await request(connection, 'initialize', {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities: SHARED_CAPABILITIES,
    clientInfo: CLIENT,
  }).catch((error: unknown) => {
    throw error instanceof ProtocolError
      ? new UpstreamError(`refused to initialize: ${error.message}`)
      : error;
  });
  const { protocolVersion } = result;
  if (typeof protocolVersion !== 'string' || !/^\d{4}-\d\d-\d\d$/.test(protocolVersion)) {
    throw new UpstreamError('answered initialize without a protocol version');
  }
  // A server that accepts `initialize` has a session, even if it names a revision without sessions.
  connection.agree(protocolVersion < MODERN ? protocolVersion : LATEST_PROTOCOL_VERSION, result);
  await connection.notify('notifications/initialized');
  // Ask for everything: the kernel filters by each client's own level.
  if (connection.offers('logging'))
    request(connection, 'logging/setLevel', { level: 'debug' }).catch(() => {});
}
