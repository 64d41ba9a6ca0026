import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import type { Caller } from '../../../plugin/call.ts';
import type { Replies } from '../replies.ts';
import { eventOf } from '../respond.ts';
import { ANSWERED, formatEventId } from './event-id.ts';
import type { ReplayBuffer, Replayable } from './replay-buffer.ts';

const MOST_EVENTS = 1000;
// What an event, or an empty stream, takes in memory besides its text.
const OVERHEAD_BYTES = 200;
// The SDKs' clients try twice, each time after this long, which covers a restart.
const RETRY_MS = 2000;

const sizeOf = (json: string) => Buffer.byteLength(json) + OVERHEAD_BYTES;

/** What an event stream needs. */
export interface StreamOptions {
  id: string;
  caller: Caller;
  replies: Replies;
  /** Without one, events have no ids and are not kept. */
  buffer?: ReplayBuffer;
  /** Whether the client takes an event without data, which gives it an id before any message. */
  primed: boolean;
  /** For a call's stream: see `EventId`. */
  awaited?: string;
  /** Hears that an ended stream has nothing left to replay. */
  onGone?: () => void;
}

/** A stream of events that outlasts the HTTP responses that carry it. */
export class EventStream implements Replayable {
  readonly id: string;
  readonly caller: Caller;
  /** The response that carries it now. */
  response?: ServerResponse;
  readonly #options: StreamOptions;
  /** The JSON of the latest events. The last has the position `#count`. */
  #kept: string[] = [];
  #bytes = OVERHEAD_BYTES;
  #count = 0;
  #written = 0;
  /** Set once it has ended: how many of its last events are answers. */
  #answers?: number;
  #delivered = false;

  constructor(options: StreamOptions) {
    this.id = options.id;
    this.caller = options.caller;
    this.#options = options;
  }

  /** The JSON of the answers that no connection has carried to the end. */
  get undelivered(): string[] {
    return this.#answers && !this.#delivered ? this.#kept.slice(-this.#answers) : [];
  }

  /**
   * Goes on in this response, after the given event or else the last that was written. It replaces
   * an earlier response, whose connection may be dead without our knowing.
   */
  attach(response: ServerResponse, after = this.#written): void {
    const ended = this.#answers !== undefined;
    // This status tells a client to stop coming back.
    if (ended && after >= this.#count) return void response.writeHead(204).end();
    this.detach();
    this.response = response;
    response.once('close', () => {
      if (this.response === response) this.response = undefined;
    });
    const from = Math.min(after, this.#count);
    const { primed, replies } = this.#options;
    const first = primed ? `id: ${this.#idAt(from)}\nretry: ${RETRY_MS}\ndata: \n\n` : '';
    if (!replies.write(response, this.caller, first)) return void (this.response = undefined);
    const before = this.#count - this.#kept.length;
    for (const [index, json] of this.#kept.entries())
      if (before + index >= from) this.#write(before + index + 1, json);
    if (ended) this.#finish();
  }

  /** Ends its present response. */
  detach(): void {
    this.response?.end();
    this.response = undefined;
  }

  send(message: JSONRPCMessage): void {
    const json = JSON.stringify(message);
    this.#write(++this.#count, json);
    this.#keep([json]);
  }

  /** Sends a call's answers, of which it has none if it was cancelled. */
  end(answers: JSONRPCMessage[]): void {
    const texts = answers.map((answer) => JSON.stringify(answer));
    const before = this.#count;
    this.#answers = texts.length;
    this.#count += texts.length;
    for (const [index, json] of texts.entries()) this.#write(before + index + 1, json);
    this.#finish();
    this.#keep(texts);
  }

  forget(): void {
    this.#kept = [];
    this.#bytes = OVERHEAD_BYTES;
    if (this.#answers !== undefined) this.#options.onGone?.();
  }

  #finish() {
    this.response?.once('finish', () => (this.#delivered = true));
    this.detach();
  }

  #keep(texts: string[]) {
    const { buffer } = this.#options;
    if (!buffer) return;
    for (const json of texts) {
      this.#kept.push(json);
      this.#bytes += sizeOf(json);
    }
    const most = Math.max(MOST_EVENTS, texts.length);
    for (const json of this.#kept.splice(0, this.#kept.length - most)) this.#bytes -= sizeOf(json);
    buffer.hold(this, this.#bytes);
  }

  #write(position: number, json: string) {
    if (!this.response) return;
    const { buffer, replies } = this.#options;
    replies.write(this.response, this.caller, eventOf(json, buffer && this.#idAt(position)));
    this.#written = position;
  }

  #idAt(position: number) {
    const last = this.#answers !== undefined && position === this.#count;
    const awaited = last ? ANSWERED : this.#options.awaited;
    return formatEventId({ stream: this.id, position, awaited });
  }
}
