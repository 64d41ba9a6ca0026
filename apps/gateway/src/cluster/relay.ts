import * as http from 'node:http';
import * as https from 'node:https';
import { pipeline } from 'node:stream';
import { type Arrival, HttpError, isRecord } from '@plugdeck/core/host';

const RELAYED = 'plugdeck-relayed';

/** How many times replicas have passed a request on. */
export const hopsOf = ({ request }: Arrival) => Math.max(0, Number(request.headers[RELAYED]) || 0);

const CONNECT_MS = 2000;
// A forwarded request that is still open checks on its replica this often.
const CHECK_MS = 3000;
const PROBE_MS = 5000;
// Idle connections are dropped before the other side's 75 s, so that none closes under a request.
const POOL = { keepAlive: true, timeout: 60_000 };
const agents = { http: new http.Agent(POOL), https: new https.Agent(POOL) };

/** A replica that is stopping refuses new connections, and still answers on those that it has. */
type Health = 'running' | 'stopping' | 'frozen';

const probes = new Map<string, Promise<Health>>();

/** Asks a replica whether it still runs. All who ask at one time share the answer. */
function healthOf(address: string): Promise<Health> {
  return probes.getOrInsertComputed(address, () => {
    const signal = AbortSignal.timeout(PROBE_MS);
    return fetch(new URL('/health', address), { method: 'HEAD', redirect: 'manual', signal })
      .then<Health, Health>(
        () => 'running',
        () => (signal.aborted ? 'frozen' : 'stopping'),
      )
      .finally(() => probes.delete(address));
  });
}

/** A call may take any time, so the deadline is on the replica's signs of life. */
function endIfFrozen(outgoing: http.ClientRequest, address: string, shutdownMs: number) {
  let lastAlive = performance.now();
  const check = async () => {
    const health = await healthOf(address);
    if (outgoing.closed) return;
    if (health === 'running') lastAlive = performance.now();
    const overdue = performance.now() - lastAlive > shutdownMs + PROBE_MS;
    if (health === 'frozen' || overdue) outgoing.destroy();
    else timer.refresh();
  };
  const timer = setTimeout(() => void check(), CHECK_MS);
  outgoing.once('close', () => clearTimeout(timer));
}

function endToEnd(headers: http.IncomingHttpHeaders) {
  const {
    connection: _a,
    'keep-alive': _b,
    'transfer-encoding': _c,
    expect: _d,
    ...rest
  } = headers;
  return rest;
}

/** Only a tool call can change anything, and so can an answer to its question, which resumes it. */
function mayWrite(body: unknown): boolean {
  return [body].flat().some((one) => isRecord(one) && (!one.method || one.method === 'tools/call'));
}

/**
 * Sends a request to another replica with the caller's own credentials, which it checks again, and
 * streams the answer back. Gives false if that replica is lost and the request is safe to serve
 * elsewhere. A dying process can still hold a connection open, so connecting proves little.
 */
export function relay(address: string, arrival: Arrival, shutdownMs: number): Promise<boolean> {
  const { request, response, body, bytes } = arrival;
  const secure = address.startsWith('https:');
  return new Promise((resolve, reject) => {
    let connected = false;
    const outgoing = (secure ? https : http).request(address, {
      agent: secure ? agents.https : agents.http,
      // Without it the certificate would be checked against the public name in Host.
      servername: new URL(address).hostname.replace(/^[\d.]+$|^\[.*/, ''),
      method: request.method,
      path: request.url,
      headers: {
        ...endToEnd(request.headers),
        'content-length': bytes?.length ?? 0,
        [RELAYED]: hopsOf(arrival) + 1,
      },
    });
    endIfFrozen(outgoing, address, shutdownMs);
    outgoing.once('socket', (socket) => {
      if ((connected = outgoing.reusedSocket)) return;
      const timer = setTimeout(() => outgoing.destroy(), CONNECT_MS);
      socket.once('close', () => clearTimeout(timer));
      socket.once(secure ? 'secureConnect' : 'connect', () => {
        connected = true;
        clearTimeout(timer);
      });
    });
    outgoing.on('error', () => {
      if (!connected || !mayWrite(body) || response.destroyed) return resolve(response.destroyed);
      reject(new HttpError(502, 'The replica that had this request was lost. It may have run.'));
    });
    outgoing.once('response', (answer) => {
      response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
      if (!answer.headers['content-length']) response.flushHeaders();
      // `pipeline` adds enough listeners to pass the ten at which Node warns of a leak.
      pipeline(answer, response.setMaxListeners(20), () => resolve(true));
    });
    // In 2026-07-28 a client cancels by leaving.
    response.once('close', () => response.writableFinished || outgoing.destroy());
    if (response.destroyed) outgoing.destroy();
    else outgoing.end(bytes);
  });
}
