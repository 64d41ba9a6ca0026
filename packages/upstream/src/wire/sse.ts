import { type Remote, asWireError, isEventStream, jsonIn, refusal } from './remote.ts';
import { type Outgoing, type Wire, WireError, type WireEvents } from './wire.ts';

/** HTTP+SSE, the transport of 2024-11-05: one stream carries every answer, and is the session. */
export class SseWire implements Wire {
  readonly #endpoint: Promise<URL | undefined>;
  private readonly remote: Remote;
  private readonly events: WireEvents;

  /** `onEnd` runs when the stream is gone, and with it every request under way. */
  constructor(remote: Remote, events: WireEvents, onEnd: (error: Error) => void) {
    this.remote = remote;
    this.events = events;
    this.#endpoint = new Promise((resolve) => {
      this.#listen(resolve).catch((error: unknown) => {
        onEnd(asWireError(error));
        resolve(undefined);
      });
    });
  }

  async send(message: Outgoing): Promise<void> {
    const endpoint = await this.#endpoint;
    if (!endpoint) return;
    try {
      const headers = { 'content-type': 'application/json' };
      const body = JSON.stringify(message);
      const reply = await this.remote.send({ method: 'POST', headers, body }, endpoint);
      const { statusCode: status } = reply;
      const text = await this.remote.text(reply);
      if (status === 404) throw new WireError('ended our session', { unsent: true, expired: true });
      if (status >= 300) throw refusal(status, text);
    } catch (error) {
      const failure = asWireError(error);
      if (failure.details.unsent) this.events.broken(failure);
      if (message.method && typeof message.id === 'number') this.events.failed(message.id, failure);
    }
  }

  close(): Promise<void> {
    return this.remote.close();
  }

  async #listen(found: (endpoint: URL) => void): Promise<never> {
    const { remote } = this;
    const reply = await remote.send({ method: 'GET', headers: { accept: 'text/event-stream' } });
    const { statusCode: status } = reply;
    if (status !== 200 || !isEventStream(reply)) {
      await reply.body.dump();
      const fix = 'Check its "url", which often ends in /mcp or /sse.';
      throw new WireError(`does not speak MCP at this address (HTTP ${status})`, { status, fix });
    }
    await remote.events(reply, ({ event = 'message', data }) => {
      if (event === 'message') this.events.message(jsonIn(data));
      if (event !== 'endpoint') return;
      const endpoint = new URL(data, remote.url);
      // Our headers would follow it there.
      if (endpoint.origin !== remote.url.origin)
        throw new WireError('names another origin to post to');
      found(endpoint);
    });
    throw new WireError('closed its event stream');
  }
}
