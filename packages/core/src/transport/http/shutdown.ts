import type { Server, ServerResponse } from 'node:http';
import { Server as Listener } from 'node:net';
import { setTimeout as delay, setImmediate as poll } from 'node:timers/promises';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Endpoint } from './endpoint.ts';
import type { Replicas } from './settings.ts';

const POLL_MS = 20;
// How long no connection, and then no request, must have come before the next step is safe.
const NO_CONNECTION_MS = 100;
const NO_REQUEST_MS = 500;
const SHORT_TURN_MS = 0.5;
// A balancer that opens a connection for each request never leaves a quiet moment.
const PATIENCE_MS = 5000;
// A storage that hangs must not keep the process.
const STORING_MS = 3000;
// A session's record may expire this much before the session would have.
const EXPIRY_SLACK_MS = 100;

/** Stops an HTTP server without losing a request that it has taken. */
export class Shutdown {
  ready = true;
  private readonly kernel: Kernel;
  private readonly server: Server;
  private readonly endpoint: Endpoint;
  private readonly replicas?: Replicas;

  constructor(kernel: Kernel, server: Server, endpoint: Endpoint, replicas?: Replicas) {
    this.kernel = kernel;
    this.server = server;
    this.endpoint = endpoint;
    this.replicas = replicas;
  }

  async run(): Promise<void> {
    const { kernel, server, endpoint, replicas } = this;
    const deadline = performance.now() + kernel.limits.shutdownSeconds * 1000;
    // First, since another process may take a session over from the moment that this one drains.
    await stored(endpoint.sessions.store?.renew(EXPIRY_SLACK_MS));
    this.ready = false;
    endpoint.drain();
    if (replicas) await this.#leave(replicas, deadline);
    else {
      this.#endKeepAlive();
      await until(endpoint.isIdle, deadline);
      await stored(endpoint.sessions.handOver());
    }
    server.close();
    kernel.stopCalls();
    await delay(0);
    await stored(endpoint.close());
    // Lets the last answers reach their sockets.
    await delay(POLL_MS);
    server.closeAllConnections();
  }

  /**
   * A balancer can safely repeat a POST only if its connection was refused. So new work is relayed
   * rather than refused, the port closes while the balancer has no need of new connections, and
   * those that it has are each closed with an answer, never under a request on its way.
   */
  async #leave(replicas: Replicas, deadline: number) {
    const { server, endpoint } = this;
    replicas.enter('draining');
    await until(endpoint.isIdle, deadline);
    await stored(endpoint.sessions.handOver());
    await this.#untilNoneWaits(deadline);
    // The HTTP server's own `close` would drop idle connections too.
    Listener.prototype.close.call(server);
    replicas.enter('gone');
    this.#endKeepAlive();
    const quiet = this.#noneFor('request', NO_REQUEST_MS);
    await until(() => quiet() && endpoint.isIdle({ relayed: true }), deadline);
  }

  /**
   * Closing a port resets the connections that wait to be accepted, and Node accepts one per turn of
   * its loop. So the moment to close is straight after a short turn that found none.
   */
  async #untilNoneWaits(deadline: number) {
    const started = performance.now();
    const quiet = this.#noneFor('connection', NO_CONNECTION_MS);
    let accepted = false;
    this.server.on('connection', () => (accepted = true));
    for (let before = started; before < deadline; before = performance.now()) {
      accepted = false;
      await poll();
      if (accepted) continue;
      if (before - started > PATIENCE_MS) return;
      if (!quiet()) await delay(POLL_MS);
      else if (performance.now() - before < SHORT_TURN_MS) return;
    }
  }

  #noneFor(event: 'connection' | 'request', ms: number) {
    let last = performance.now();
    this.server.on(event, () => (last = performance.now()));
    return () => performance.now() - last >= ms;
  }

  #endKeepAlive() {
    this.server.prependListener('request', (_request, response: ServerResponse) =>
      response.setHeader('connection', 'close'),
    );
  }
}

const stored = (writing?: Promise<void>) =>
  Promise.race([writing, delay(STORING_MS, undefined, { ref: false })]);

async function until(done: () => boolean, deadline: number) {
  do await delay(POLL_MS);
  while (!done() && performance.now() < deadline);
}
