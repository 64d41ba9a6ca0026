import type { Server, ServerResponse } from 'node:http';
import { Server as Listener } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import type { Kernel } from '../../kernel/kernel.js';
import type { Endpoint } from './endpoint.js';
import type { Replicas } from './settings.js';

const POLL_MS = 20;
// How long no connection, and then no request, must have come before the next step is safe.
const NO_CONNECTION_MS = 100;
const NO_REQUEST_MS = 500;

/** Stops an HTTP server without losing a request that it has taken. */
export class Shutdown {
  ready = true;

  constructor(
    private readonly kernel: Kernel,
    private readonly server: Server,
    private readonly endpoint: Endpoint,
    private readonly replicas?: Replicas,
  ) {}

  async run(): Promise<void> {
    const { kernel, server, endpoint, replicas } = this;
    const deadline = performance.now() + kernel.limits.shutdownSeconds * 1000;
    this.ready = false;
    endpoint.drain();
    if (replicas) await this.#leave(replicas, deadline);
    else {
      this.#endKeepAlive();
      await until(endpoint.isIdle, deadline);
    }
    server.close();
    for (const call of kernel.running) call.cancel();
    await delay(0);
    await endpoint.close();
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
    const soon = Math.min(deadline, performance.now() + 1000);
    await until(this.#noneFor('connection', NO_CONNECTION_MS), soon);
    replicas.enter('gone');
    // The HTTP server's own `close` would drop idle connections too.
    Listener.prototype.close.call(server);
    this.#endKeepAlive();
    const quiet = this.#noneFor('request', NO_REQUEST_MS);
    await until(() => quiet() && endpoint.isIdle({ relayed: true }), deadline);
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

async function until(done: () => boolean, deadline: number) {
  do await delay(POLL_MS);
  while (!done() && performance.now() < deadline);
}
