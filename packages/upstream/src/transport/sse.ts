import { type HttpEndpoint, asUpstreamError, isEventStream, refusal } from './http-endpoint.ts';
import { type Outgoing, type Transport, UpstreamError, type TransportEvents } from './transport.ts';

/** HTTP+SSE, the transport of 2024-11-05: one stream carries every answer, and is the session. */
export class SseTransport implements Transport {
  readonly #endpoint: Promise<URL | undefined>;
  private readonly http: HttpEndpoint;
  private readonly events: TransportEvents;

  /** `onEnd` runs when the stream is gone, and with it every request under way. */
  constructor(http: HttpEndpoint, events: TransportEvents, onEnd: (error: Error) => void) {
    this.http = http;
    this.events = events;
    this.#endpoint = new Promise((resolve) => {
      this.#listen(resolve).catch((error: unknown) => {
        onEnd(asUpstreamError(error));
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
      const reply = await this.http.send({ method: 'POST', headers, body }, endpoint);
      const { statusCode: status } = reply;
      const text = await this.http.text(reply);
      if (status === 404)
        throw new UpstreamError('ended our session', { unsent: true, expired: true });
      if (status >= 300) throw refusal(status, text);
    } catch (error) {
      const failure = asUpstreamError(error);
      if (failure.details.unsent) this.events.broken(failure);
      if (message.method && typeof message.id === 'number') this.events.failed(message.id, failure);
    }
  }

  close(): Promise<void> {
    return this.http.close();
  }

  async #listen(found: (endpoint: URL) => void): Promise<never> {
    const { http } = this;
    const reply = await http.send({ method: 'GET', headers: { accept: 'text/event-stream' } });
    const { statusCode: status } = reply;
    if (status !== 200 || !isEventStream(reply)) {
      await reply.body.dump();
      const fix = 'Check its "url", which often ends in /mcp or /sse.';
      throw new UpstreamError(`does not speak MCP at this address (HTTP ${status})`, {
        status,
        refused: true,
        fix,
      });
    }
    await http.events(reply, ({ event = 'message', data }) => {
      if (event === 'message') this.events.message(this.http.parse(data));
      if (event !== 'endpoint') return;
      const endpoint = new URL(data, http.url);
      // Our headers would follow it there.
      if (endpoint.origin !== http.url.origin)
        throw new UpstreamError('names another origin to post to');
      found(endpoint);
    });
    throw new UpstreamError('closed its event stream');
  }
}
