import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** A refusal with an HTTP status. Its message goes to the client. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, message: string, headers: OutgoingHttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

/** The error for a path that nothing serves. */
export const notFound = () => new HttpError(404, 'Nothing is here. The MCP endpoint is /mcp.');

// Node keeps a string, and a copy of its bytes, until the client has read it all.
const compact = (text: string) => (text.length > 16 * 1024 ? Buffer.from(text) : text);

/** Ends a response with a JSON value. */
export function sendJson(
  response: ServerResponse,
  status: number,
  value: unknown,
  headers?: OutgoingHttpHeaders,
): void {
  const body = compact(JSON.stringify(value));
  const length = Buffer.byteLength(body);
  response.writeHead(status, {
    'content-type': 'application/json',
    'content-length': length,
    ...headers,
  });
  response.end(body);
}

// Proxies close a connection that stays silent, commonly after 60 s.
const KEEP_ALIVE_MS = 15_000;

/** Writes to a stream, and drops a client that has left over `limit` bytes unread. */
export function writeBounded(response: ServerResponse, text: string, limit: number): void {
  if (response.writableLength > limit) response.destroy();
  else if (!response.writableEnded) response.write(compact(text));
}

/** Writes a comment now and then, until the event stream closes. */
function keepAlive(response: ServerResponse, limit: number): void {
  const timer = setInterval(() => writeBounded(response, ': keep-alive\n\n', limit), KEEP_ALIVE_MS);
  response.once('close', () => clearInterval(timer.unref()));
  if (response.destroyed) clearInterval(timer);
}

/** Turns a response into a stream of server-sent events. */
export function openEventStream(response: ServerResponse, limit: number): void {
  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();
  keepAlive(response, limit);
}

/** The text of one server-sent event. */
export const eventOf = (json: string, id?: string) =>
  `event: message\n${id ? `id: ${id}\n` : ''}data: ${json}\n\n`;

/** Sends one JSON value on an event stream. */
export function sendEvent(response: ServerResponse, value: unknown, limit: number): void {
  writeBounded(response, eventOf(JSON.stringify(value)), limit);
}
