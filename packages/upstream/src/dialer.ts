import { discover, initialize } from './handshake.ts';
import { type Dial, Link, type LinkEvents } from './link.ts';
import type { Login } from './oauth/login.ts';
import { type ServerSettings, typeOf } from './settings.ts';
import type { Surroundings } from './wire/stdio.ts';
import { WireError } from './wire/wire.ts';

/** Finds out how to speak to one server, and opens links to it. */
export class Dialer {
  /** Whether it is known to speak only the revisions before 2026-07-28. */
  #older = false;
  #opening?: Link;
  #closed = false;
  private readonly server: ServerSettings;
  private readonly surroundings: Surroundings & { login: Login };
  private readonly events: LinkEvents;

  constructor(
    server: ServerSettings,
    surroundings: Surroundings & { login: Login },
    events: LinkEvents,
  ) {
    this.server = server;
    this.surroundings = surroundings;
    this.events = events;
  }

  /** A link on which the handshake is done. */
  async open(): Promise<Link> {
    try {
      const link = await (this.server.command ? this.#overStdio() : this.#overHttp());
      this.#older = !link.modern;
      return link;
    } catch (error) {
      this.#older = false;
      await this.#opening?.close();
      throw error;
    } finally {
      this.#opening = undefined;
    }
  }

  /** Gives up the link that is being opened. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#opening?.close();
  }

  get #probes() {
    return !this.#older && !this.server.legacy;
  }

  #dial(dial: Dial) {
    void this.#opening?.close();
    if (this.#closed) throw new WireError('was stopped');
    return (this.#opening = new Link(dial, this.events));
  }

  async #overStdio() {
    const { StdioWire } = await import('./wire/stdio.ts');
    const dial: Dial = (events, onEnd) =>
      new StdioWire(this.server, this.surroundings, events, onEnd);
    let link = this.#dial(dial);
    if (this.#probes) {
      const answer = await discover(link, true);
      if (answer === 'modern') return link;
      // Some servers exit or hang on any first message but `initialize`.
      if (answer === 'lost') link = this.#dial(dial);
    }
    await initialize(link);
    return link;
  }

  async #overHttp() {
    const { Remote, SseWire, StreamableWire } = await import('./wire/http.ts');
    const { login, longest, env } = this.surroundings;
    const remote = () => new Remote(this.server, login, longest, env);
    const type = typeOf(this.server);
    if (type !== 'sse') {
      const link = this.#dial((events) => new StreamableWire(remote(), events));
      if (this.#probes && (await discover(link, false)) === 'modern') return link;
      try {
        await initialize(link);
        return link;
      } catch (error) {
        const status = error instanceof WireError ? error.details.status : undefined;
        if (status !== 400 && status !== 404 && status !== 405) throw error;
      }
    }
    const link = this.#dial((events, onEnd) => new SseWire(remote(), events, onEnd));
    await initialize(link);
    return link;
  }
}
