import type { IncomingMessage } from 'node:http';
import type { RequestId } from '@modelcontextprotocol/server';
import { parseExactJson } from '../../../json/exact.ts';
import { header } from '../body.ts';

/** Where an event stands. As text: `STREAM.POSITION`, and on a call's stream `.AWAITED` too. */
export interface EventId {
  /** A minted id, so it names the process that has the stream. */
  stream: string;
  position: number;
  /**
   * On a call's stream, the requests that it has yet to answer, from `encodeAwaited`. With them, a
   * process that knows nothing of the stream can still tell the client that their answers are lost.
   */
  awaited?: string;
}

/** `awaited` in the last event of a call's stream. */
export const ANSWERED = 'end';

// Every event of the stream repeats it, and it comes back in a header.
const LONGEST_AWAITED = 256;

/** Request ids as part of an event id. It is empty if they are too long for that. */
export function encodeAwaited(ids: RequestId[]): string {
  const text = Buffer.from(JSON.stringify(ids)).toString('base64url');
  return text.length > LONGEST_AWAITED ? '' : text;
}

/** The request ids from `encodeAwaited`, or none if a client made the text up. */
export function decodeAwaited(text: string): RequestId[] {
  try {
    const ids = parseExactJson(Buffer.from(text, 'base64url').toString());
    return Array.isArray(ids) ? ids : [];
  } catch {
    return [];
  }
}

/** An event id as text. */
export const formatEventId = ({ stream, position, awaited }: EventId) =>
  `${stream}.${position}${awaited === undefined ? '' : `.${awaited}`}`;

/** The event after which a GET wants to resume, if it names one of ours. */
export function lastEventId(request: IncomingMessage): EventId | undefined {
  const sent = request.method === 'GET' ? header(request, 'last-event-id') : undefined;
  const [, stream, position, awaited] =
    /^([\w-]+)\.(\d{1,15})(?:\.([\w-]{0,256}))?$/.exec(sent ?? '') ?? [];
  return stream === undefined ? undefined : { stream, position: Number(position), awaited };
}

/** The stream of a call that a request comes back for, if it does. */
export function resumedCall(request: IncomingMessage): string | undefined {
  const last = lastEventId(request);
  return last?.awaited === undefined ? undefined : last.stream;
}
