import { discover, initialize } from './handshake.ts';
import { type OpenTransport, Connection, type ConnectionEvents } from './connection.ts';
import type { Credentials } from './oauth/credentials.ts';
import { type ServerSettings, typeOf } from './settings.ts';
import { type TransportContext, UpstreamError } from './transport/transport.ts';

/** Finds out how to speak to one server, and opens connections to it. */
export class Connector {
  /** Whether it is known to speak only the revisions before 2026-07-28. */
  #knownLegacy = false;
  #opening?: Connection;
  #closed = false;
  private readonly server: ServerSettings;
  private readonly context: TransportContext & { login: Credentials };
  private readonly events: ConnectionEvents;

  constructor(
    server: ServerSettings,
    context: TransportContext & { login: Credentials },
    events: ConnectionEvents,
  ) {
    this.server = server;
    this.context = context;
    this.events = events;
  }

  /** A connection on which the handshake is done. */
  async open(): Promise<Connection> {
    try {
      const connection = await (this.server.command ? this.#overStdio() : this.#overHttp());
      this.#knownLegacy = !connection.modern;
      return connection;
    } catch (error) {
      this.#knownLegacy = false;
      await this.#opening?.close();
      throw error;
    } finally {
      this.#opening = undefined;
    }
  }

  /** Gives up the connection that is being opened. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#opening?.close();
  }

  get #probes() {
    return !this.#knownLegacy && !this.server.legacy;
  }

  #connect(open: OpenTransport) {
    void this.#opening?.close();
    if (this.#closed) throw new UpstreamError('was stopped');
    return (this.#opening = new Connection(open, this.events));
  }

  async #overStdio() {
    const { StdioTransport } = await import('./transport/stdio.ts');
    const open: OpenTransport = (events, onEnd) =>
      new StdioTransport(this.server, this.context, events, onEnd);
    let connection = this.#connect(open);
    if (this.#probes) {
      const answer = await discover(connection, true);
      if (answer === 'modern') return connection;
      // Some servers exit or hang on any first message but `initialize`.
      if (answer === 'lost') connection = this.#connect(open);
    }
    await initialize(connection);
    return connection;
  }

  async #overHttp() {
    const { HttpEndpoint, SseTransport, StreamableTransport } = await import('./transport/http.ts');
    const http = () => new HttpEndpoint(this.server, this.context.login, this.context);
    const type = typeOf(this.server);
    if (type !== 'sse') {
      const connection = this.#connect((events) => new StreamableTransport(http(), events));
      if (this.#probes && (await discover(connection, false)) === 'modern') return connection;
      try {
        await initialize(connection);
        return connection;
      } catch (error) {
        const status = error instanceof UpstreamError ? error.details.status : undefined;
        if (status !== 400 && status !== 404 && status !== 405) throw error;
      }
    }
    const connection = this.#connect((events, onEnd) => new SseTransport(http(), events, onEnd));
    await initialize(connection);
    return connection;
  }
}
